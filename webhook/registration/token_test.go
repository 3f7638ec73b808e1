package registration

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
)

func TestOnlyAStoredTokenIsExpected(t *testing.T) {
	snapshot := ruletest.Case{}.Snapshot(t)
	stored := func(token string) *Stored {
		config, _ := Builder{Phase: policies.Validating, Endpoint: Endpoint{Token: token}}.Build(snapshot.Routes())
		config.Metadata = metav1.ObjectMeta{UID: "uid"}
		return stateOf(config)
	}
	if stored("").DriftFrom(stored("uid")).Stale {
		t.Error("webhooks without a token count as stale")
	}
	for name, test := range map[string]struct {
		history []string
		sent    string
		want    bool
	}{
		"the UID":                           {[]string{"uid"}, "uid", true},
		"none":                              {[]string{"uid"}, "", false},
		"a guess":                           {[]string{"uid"}, "guess", false},
		"none, after an offline render":     {[]string{""}, "", true},
		"the UID, before the watch has it":  {[]string{""}, "uid", true},
		"none, right after an upgrade":      {[]string{"", "uid"}, "", true},
		"that of a render in another place": {[]string{"other"}, "other", true},
	} {
		live := &Live{}
		live.listed.Store(true)
		for _, token := range test.history {
			live.store(stored(token))
		}
		if got := live.Expects(test.sent); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
