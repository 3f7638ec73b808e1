package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/statute-dev/statute/internal/config"
)

const chartIntroduction = `<!-- Written by "make generate" from values.yaml. -->
# The Statute chart

It installs Statute, an admission webhook that enforces the status conventions of Kubernetes controllers.
It needs Kubernetes 1.30 or later, and cert-manager or a Secret of your own.

    helm install statute charts/statute -n statute-system --create-namespace --set image.repository=REGISTRY/statute

The manual explains [operating it](../../docs/operations.md) and [its config](../../docs/configuration.md).

## Values

| Value | Default | Meaning |
|---|---|---|
`

func chartReadme() ([]byte, error) {
	data, err := os.ReadFile("charts/statute/values.yaml")
	if err != nil {
		return nil, err
	}
	var root yamlv3.Node
	if err := yamlv3.Unmarshal(data, &root); err != nil {
		return nil, err
	}
	page := bytes.NewBufferString(chartIntroduction)
	err = writeValues(page, "", root.Content[0])
	return page.Bytes(), err
}

// writeValues gives a map one row if it has a comment or stands on one line, and otherwise a row for each field.
func writeValues(page *bytes.Buffer, prefix string, fields *yamlv3.Node) error {
	for pair := range slices.Chunk(fields.Content, 2) {
		key, value := pair[0], pair[1]
		if value.Kind == yamlv3.MappingNode && value.Style != yamlv3.FlowStyle && key.HeadComment == "" {
			if err := writeValues(page, prefix+key.Value+".", value); err != nil {
				return err
			}
			continue
		}
		if value.Kind != yamlv3.ScalarNode {
			value.Style = yamlv3.FlowStyle
		}
		shown, err := yamlv3.Marshal(value)
		if err != nil {
			return err
		}
		fmt.Fprintf(page, "| `%s` | `%s` | %s |\n", prefix+key.Value, oneLine(string(shown)), oneLine(strings.ReplaceAll(key.HeadComment, "#", "")))
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

const checksIntroduction = `<!-- Written by "make generate" from the list of checks. -->
# Checks

A check's name is what denials, logs, metrics and exceptions use. [Rules](rules.md) has the exact conditions.

The weight is the most that a finding can have. An *error* is denied in Enforce. A *warning* is never denied,
and gives a command exit status 1. A *hint* changes nothing. The commands lint, scan and conform also make
those of the webhook's checks that apply to what they see.

| Check | Weight | Made by | Finds |
|---|---|---|---|
`

func checksPage() ([]byte, error) {
	page := bytes.NewBufferString(checksIntroduction)
	for _, c := range config.Checks() {
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", c.Name, c.Severity, c.By, c.Summary)
	}
	return page.Bytes(), nil
}
