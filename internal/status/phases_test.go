package status

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	yamlv3 "go.yaml.in/yaml/v3"
)

func TestTheUsualPhasesAreTheGeneralDialects(t *testing.T) {
	data, err := os.ReadFile("../../health/general.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var dialects map[string]struct {
		Rows []struct {
			Fields, Is []string
			Means      string
		}
	}
	if err := yamlv3.Unmarshal(data, &dialects); err != nil {
		t.Fatal(err)
	}
	var general, usual []string
	for _, row := range dialects["general"].Rows {
		if slices.Contains(row.Fields, "HEADLINES") && (row.Means == "Failing" || row.Means == "Working") {
			general = append(general, strings.ToLower(strings.Join(row.Is, " ")))
		}
	}
	for _, words := range usualPhases {
		usual = append(usual, strings.Join(words.include.Strings(), " ")+" !"+strings.Join(words.exclude.Strings(), " !"))
	}
	if diff := cmp.Diff(general, usual); diff != "" {
		t.Error(diff)
	}
}
