// Chartgen writes the chart's files that follow from Go: the values schema, and
// the presets, from which the templates work out RBAC.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"

	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/presets"
)

//go:embed schema.yaml
var valuesSchema []byte

type document = map[string]json.RawMessage

func main() {
	check := flag.Bool("check", false, "fail if a file is out of date, and write nothing")
	flag.Parse()
	log.SetFlags(0)
	if err := errors.Join(
		write("charts/statute/values.schema.json", schema, *check),
		write("charts/statute/files/presets.json", allPresets, *check),
	); err != nil {
		log.Fatal(err)
	}
}

func write(path string, build func() (document, error), check bool) error {
	content, err := build()
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(content, "", "  ")
	if err != nil {
		return err
	}
	if data = append(data, '\n'); !check {
		return os.WriteFile(path, data, 0o644)
	}
	if stored, _ := os.ReadFile(path); !bytes.Equal(stored, data) {
		return fmt.Errorf("%s is out of date; run `make generate`", path)
	}
	return nil
}

func schema() (document, error) {
	var root, properties document
	err := yaml.Unmarshal(valuesSchema, &root)
	if err == nil {
		err = json.Unmarshal(root["properties"], &properties)
	}
	if err == nil {
		properties["config"], err = policies.ConfigSchema()
	}
	if err == nil {
		root["properties"], err = json.Marshal(properties)
	}
	// They only hold YAML anchors.
	delete(root, "definitions")
	return root, err
}

func allPresets() (document, error) {
	all := document{}
	for _, name := range presets.Names() {
		text, err := presets.Read(name)
		if err == nil {
			all[name], err = yaml.YAMLToJSON(text)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}
