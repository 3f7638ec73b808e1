package health

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	yamlv3 "go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

func TestASuggestionHidesNoFailure(t *testing.T) {
	unknown := example{Kind: "Widget.example.com", Conditions: []string{"SourcesUnknown=False", "Blessed=True"}}
	kind := Kind{Group: "example.com", Name: "Widget"}
	var config struct{ Dialects map[string]*Dialect }
	if err := yamlv3.Unmarshal([]byte(unknown.reader().Suggest("widgets", unknown.object(t))), &config); err != nil {
		t.Fatal(err)
	}
	checkAll(t, NewReader(kind, Vocabulary{Dialects: []Named{{Name: "suggested", Dialect: config.Dialects["widgets"]}}}), `
- {is: ready, conditions: [SourcesUnknown=False, Blessed=True]}
- {is: unclear, conditions: [SourcesUnknown=False]}
- {is: failing, conditions: [Blessed=True, ResolutionFailed=True]}`)
}

func TestAKnownKindGetsNoSuggestion(t *testing.T) {
	for _, e := range []example{
		{Kind: "Subscription.operators.coreos.com", Conditions: []string{"CatalogSourcesUnhealthy=False"}},
		{Kind: "Certificate.cert-manager.io"},
	} {
		if config := e.reader().Suggest("", e.object(t)); config != "" {
			t.Errorf("%s: got %s", e.Kind, config)
		}
	}
}

// schemaOf takes the properties of status, and the printer columns.
func schemaOf(t *testing.T, properties, columns string) Schema {
	t.Helper()
	var version struct {
		Status  apiextensionsv1.JSONSchemaProps
		Columns []apiextensionsv1.CustomResourceColumnDefinition
	}
	if err := yaml.Unmarshal([]byte("{status: {properties: {"+properties+"}}, columns: ["+columns+"]}"), &version); err != nil {
		t.Fatal(err)
	}
	return SchemaOf(version.Status, version.Columns)
}

func TestWhatMakesAKindKnown(t *testing.T) {
	column := func(name string) string {
		return `{jsonPath: '.status.conditions[?(@.type=="` + name + `")].status'}, `
	}
	for name, test := range map[string]struct{ properties, columns, objects, unknown, lastRows string }{
		"a column for a condition": {
			columns:  column("Synced") + column("BackupReady") + column("Ready") + column("Paused"),
			lastRows: `{conditions: [Synced], is: ["!True"], means: Working} {conditions: [Ready], is: [True], means: Ready}`,
		},
		"an enum": {
			properties: "phase: {type: string, enum: [Pending, Running, Failed]}",
			lastRows:   "{fields: [status.phase], is: [Failed], means: Failing} {fields: [status.phase], is: [Running], means: Ready}",
		},
		"stored objects": {
			objects:  "[{conditions: [Synced=True, Billed=True]}, {conditions: [Synced=False]}]",
			lastRows: "{conditions: [Synced], is: [True], means: Ready}",
		},
		"but not an enum of unknown words": {
			properties: "state: {type: string, enum: [Wobbly, Steady]}",
			unknown:    "nothing shows",
			lastRows:   "{fields: [status.state], is: [Wobbly, Steady], means: Working}",
		},
		"nor a column beside an unclear object": {
			columns:  column("Ready"),
			objects:  "[{status: {stage: Archived}}]",
			unknown:  "1 of its objects is unclear",
			lastRows: "{fields: [status.stage], is: [Archived], means: Ready}",
		},
	} {
		r := example{}.reader()
		r.Schema = schemaOf(t, test.properties, test.columns)
		var seen Seen
		if test.objects != "" {
			for _, e := range examples(t, test.objects) {
				r.See(&seen, e.object(t))
			}
		}
		short := r.Short(seen)
		got := strings.Join(strings.Fields(strings.ReplaceAll(short.Config("", Kind{}), "- {", "{")), " ")
		if !strings.HasSuffix(got, test.lastRows) || !strings.Contains(short.Unknown, test.unknown) || (test.unknown == "") != (short.Unknown == "") {
			t.Errorf("%s: %q, and %s", name, short.Unknown, cmp.Diff(test.lastRows, got))
		}
	}
}
