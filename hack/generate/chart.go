package main

import (
	_ "embed"
	"encoding/json"
	"errors"

	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/presets"
)

//go:embed schema.yaml
var schemaWithoutConfig []byte

type document = map[string]json.RawMessage

func indented(d document) ([]byte, error) {
	data, err := json.MarshalIndent(d, "", "  ")
	return append(data, '\n'), err
}

func valuesSchema() ([]byte, error) {
	var root, properties document
	err := yaml.Unmarshal(schemaWithoutConfig, &root)
	if err == nil {
		err = json.Unmarshal(root["properties"], &properties)
	}
	if err == nil {
		properties["config"], err = json.Marshal(configSchema())
	}
	if err == nil {
		root["properties"], err = json.Marshal(properties)
	}
	if err != nil {
		return nil, err
	}
	// They only hold YAML anchors.
	delete(root, "definitions")
	return indented(root)
}

// allPresets is what the templates derive RBAC and the fence from.
func allPresets() ([]byte, error) {
	all := document{}
	for _, name := range presets.Names() {
		var preset struct {
			Match      json.RawMessage `json:"match"`
			Exceptions json.RawMessage `json:"exceptions,omitempty"`
			Rules      json.RawMessage `json:"rules,omitempty"`
			ReadGroups []string        `json:"readGroups,omitempty"`
		}
		text, err := presets.Read(name)
		if err != nil {
			return nil, err
		}
		operator, err := presets.ReadOperator(name)
		if err = errors.Join(err, yaml.Unmarshal(text, &preset)); err != nil {
			return nil, err
		}
		preset.ReadGroups = operator.ReadGroups
		if all[name], err = json.Marshal(preset); err != nil {
			return nil, err
		}
	}
	return indented(all)
}

// defaults is what the templates check a config against.
func defaults() ([]byte, error) {
	rendered, err := json.Marshal(config.Preset("").Spec().Rules)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, c := range config.Checks() {
		names = append(names, c.Name)
	}
	checks, err := json.Marshal(names)
	if err != nil {
		return nil, err
	}
	return indented(document{"checks": checks, "rules": rendered})
}
