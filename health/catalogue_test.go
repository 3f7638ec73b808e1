package health

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// example is an object at generation 3, and the state that it is in.
type example struct {
	Is State
	// Kind is written as KIND.GROUP.
	Kind         string
	Categories   []string
	Annotations  map[string]string
	Spec, Status map[string]any
	// Conditions are written as TYPE=STATUS, then /REASON and @GENERATION if they have those.
	Conditions []string
	// Says is part of the message.
	Says string
}

var shortCondition = regexp.MustCompile(`^(.+)=(\w+)(?:/(\w+))?(?:@(\d+))?$`)

func (e example) object(t testing.TB) (object map[string]any) {
	t.Helper()
	status := map[string]any{}
	maps.Copy(status, e.Status)
	var conditions []any
	for _, short := range e.Conditions {
		parts := shortCondition.FindStringSubmatch(short)
		c := map[string]any{"type": parts[1], "status": parts[2], "reason": parts[3]}
		if parts[4] != "" {
			c[generationField] = json.Number(parts[4])
		}
		conditions = append(conditions, c)
		status["conditions"] = conditions
	}
	data, _ := json.Marshal(map[string]any{"metadata": map[string]any{"generation": 3, "annotations": e.Annotations}, "spec": e.Spec, "status": status})
	if err := kjson.Unmarshal(data, &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func (e example) reader() Reader {
	name, group, _ := strings.Cut(e.Kind, ".")
	return NewReader(Kind{group, name, e.Categories}, Vocabulary{ReadyTypes: []string{"Ready"}})
}

func (e example) check(t *testing.T, r Reader) Result {
	t.Helper()
	got := r.Read(e.object(t))
	if got.State != e.Is || !strings.Contains(got.Message, e.Says) {
		t.Errorf("%+v: got %+v", e, got)
	}
	return got
}

func examples(t testing.TB, text string) (all []example) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), &all); err != nil || len(all) == 0 {
		t.Fatalf("%d cases: %v", len(all), err)
	}
	return all
}

func TestEachOperatorIsReadAsItsCasesSay(t *testing.T) {
	paths, _ := fs.Glob(files, "catalogue/*.yaml")
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			data, _ := files.ReadFile(path)
			_, cases, _ := bytes.Cut(data, []byte("\n---\n"))
			var deciders []string
			for _, e := range examples(t, string(cases)) {
				deciders = append(deciders, e.check(t, e.reader()).Dialect)
			}
			for _, d := range dialectsIn(path) {
				if !slices.Contains(deciders, d.Name) {
					t.Errorf("no case is decided by %s", d.Name)
				}
				checkEntry(t, d)
			}
		})
	}
}

func checkEntry(t *testing.T, d Named) {
	t.Helper()
	if invalid := d.Validate(); invalid != nil || !strings.Contains(d.Source, "/") {
		t.Errorf("%s has the source %q, and the problem %v", d.Name, d.Source, invalid)
	}
	for _, rule := range d.Rules {
		if invalid := rule.Validate(); invalid != nil || !slices.Contains(rule.Means.Values(), string(rule.Means)) {
			t.Errorf("%s: %+v: %v", d.Name, rule, invalid)
		}
	}
}
