package config

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEachRuleIsWhole(t *testing.T) {
	var edits []string
	for _, r := range Descriptions() {
		if r.Passes == "" || r.Decidable == "" || CompareRules(r.Name, "") <= 0 {
			t.Errorf("%s lacks a field, or a place in the order", r.Name)
		}
		if r.Edit.Sends != "" {
			edits = append(edits, r.Name)
		}
		for _, c := range r.Checks {
			if !strings.HasPrefix(c.Name, r.Name+"/") || c.Remedy == "" || c.Finds+c.Sends == "" {
				t.Errorf("%s is not named after its rule, or lacks a field", c.Name)
			}
		}
	}
	if want := []string{"reconcile-request", "observed-generation", "status-churn"}; !slices.Equal(edits, want) {
		t.Errorf("the rules that edit are %v; give a new one its place in the pipeline's mutate", edits)
	}
}

func TestEachCheckIsListedOnceAndMadeSomewhere(t *testing.T) {
	source := productSource(t)
	var listed []string
	for _, c := range Checks() {
		if slices.Contains(listed, c.Name) || !strings.HasSuffix(c.Summary, ".") || !strings.Contains(source, `"`+c.Name+`"`) {
			t.Errorf("%s is listed twice, lacks a summary, or is made nowhere", c.Name)
		}
		listed = append(listed, c.Name)
	}
	for _, made := range regexp.MustCompile(`(?:check\.New|e\.fail)\("([^"]+)"`).FindAllStringSubmatch(source, -1) {
		if !slices.Contains(listed, made[1]) {
			t.Errorf("%s is made, and not listed", made[1])
		}
	}
}

// productSource leaves out the tests and the list itself.
func productSource(t *testing.T) string {
	var source strings.Builder
	root := os.DirFS("../..")
	for _, folder := range []string{"cmd", "internal/config", "policies", "retrofit", "webhook"} {
		err := fs.WalkDir(root, folder, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				var text []byte
				text, err = fs.ReadFile(root, path)
				source.Write(text)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return source.String()
}
