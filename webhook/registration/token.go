package registration

import (
	"path"
	"slices"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/utils/ptr"

	"github.com/statute-dev/statute/policies"
)

// A webhook's path ends in a token: the UID of its configuration, which only readers of that
// object know. A review without it may be from any pod. An offline render has no token.

// lag is how long an API server may go on using webhooks that have been replaced.
const lag = 15 * time.Second

// cutToken splits the token off a webhook's address.
func cutToken(config registrationv1.WebhookClientConfig) (bare registrationv1.WebhookClientConfig, token string) {
	cut := func(address string) *string {
		parent, last := path.Split(address)
		if parent == "" || slices.Contains([]string{Path(policies.Mutating), Path(policies.Validating), RetrofitPath}, "/"+last) {
			return &address
		}
		token = last
		return new(parent[:len(parent)-1])
	}
	if config.Service != nil {
		config.Service = config.Service.DeepCopy()
		config.Service.Path = cut(ptr.Deref(config.Service.Path, ""))
	} else {
		config.URL = cut(ptr.Deref(config.URL, ""))
	}
	return config, token
}

// Expects reports whether the API server may have sent a review with a token, which is empty for none.
func (l *Live) Expects(token string) bool {
	if state := l.Stored(); state != nil && state.tokens.Has(token) {
		return true
	}
	replaced, wasStored := l.replaced.Load(token)
	return wasStored && time.Since(replaced.(time.Time)) < lag || !l.listed.Load()
}

// store keeps the tokens of the last state valid for a moment.
func (l *Live) store(state *Stored) {
	if last := l.Stored(); last != nil {
		for token := range last.tokens {
			l.replaced.Store(token, time.Now())
		}
	}
	l.state.Store(state)
}
