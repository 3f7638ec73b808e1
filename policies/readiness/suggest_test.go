package readiness

import "testing"

func TestASuggestionHidesNoFailure(t *testing.T) {
	unknown := example{Kind: "Widget.example.com", Conditions: []string{"SourcesUnknown=False", "Blessed=True"}}
	kind := Kind{Group: "example.com", Name: "Widget"}
	dialect, helps := unknown.reader().Suggest(kind, unknown.object(t))
	if invalid := dialect.Validate(); invalid != nil || !helps {
		t.Fatalf("the dialect is no help: %v", invalid)
	}
	checkAll(t, NewReader(kind, []Named{{Name: "suggested", Dialect: &dialect}}, nil, nil), `
- {is: ready, conditions: [SourcesUnknown=False, Blessed=True]}
- {is: unclear, conditions: [SourcesUnknown=False]}
- {is: failing, conditions: [Blessed=True, ResolutionFailed=True]}`)
}

func TestAKnownKindGetsNoSuggestion(t *testing.T) {
	for _, e := range []example{
		{Kind: "Subscription.operators.coreos.com", Conditions: []string{"CatalogSourcesUnhealthy=False"}},
		{Kind: "Certificate.cert-manager.io"},
	} {
		if dialect, helps := e.reader().Suggest(Kind{}, e.object(t)); helps {
			t.Errorf("%s: got %+v", e.Kind, dialect)
		}
	}
}
