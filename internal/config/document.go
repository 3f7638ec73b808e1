package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/statute-dev/statute/internal/text"
)

const maxProblems = 20

// parseFile reads a config, or Helm values that have one under `config`. Each problem names its line and its path.
func parseFile(data []byte) (*File, error) {
	root, err := onlyDocument(data)
	if err == nil {
		// This refuses a repeated key, and aliases that expand without end.
		err = root.Decode(new(any))
	}
	if err != nil {
		return nil, err
	}
	d := decoder{root: root}
	var config File
	d.decode(d.outOfValues(written{node: *root}), reflect.ValueOf(&config).Elem())
	slices.SortFunc(d.problems, func(a, b problem) int { return cmp.Or(a.line-b.line, cmp.Compare(a.text, b.text)) })
	for _, f := range d.problems[:min(len(d.problems), maxProblems)] {
		err = errors.Join(err, fmt.Errorf("line %d: %s", f.line, f.text))
	}
	return &config, err
}

func onlyDocument(data []byte) (*yamlv3.Node, error) {
	found := &yamlv3.Node{}
	decoder := yamlv3.NewDecoder(bytes.NewReader(data))
	for {
		var document yamlv3.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && found.IsZero():
			// Most often the command that was to print it has failed, and the defaults would switch everything off.
			return nil, errors.New("the config is empty; write {} for the defaults")
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, err
		case isNull(document.Content[0]):
		case !found.IsZero():
			return nil, fmt.Errorf("line %d: a second document; a config is one document", document.Content[0].Line)
		default:
			found = document.Content[0]
		}
	}
}

// outOfValues returns the config in Helm values, or else what it was given.
func (d *decoder) outOfValues(w written) written {
	values, _ := w.keys()
	config, hasConfig := values["config"]
	if _, hasRegistration := values["registration"]; !hasConfig && !hasRegistration {
		return w
	}
	fields := slices.Collect(maps.Keys(fieldsOf(reflect.TypeFor[File]())))
	for key := range values {
		if text.Distance(text.Cut(key), text.Nearest(key, fields)) <= 1 {
			d.fail(w, `stands beside Helm's "config" or "registration", where it would be ignored; move it under "config", or remove those`, key)
		}
	}
	return written{node: config, path: w.pathTo("config")}
}
