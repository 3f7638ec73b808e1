// Package policies is Statute's pure core. It judges writes and describes, as
// CEL filters, which writes are worth judging. It has no client, logger or clock.
//
// ParseConfig reads a config, Config.Describe reduces each CRD to its facts,
// and Config.Snapshot joins the two. A Snapshot never changes and is safe for
// concurrent use.
package policies

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/presets"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/policies/rules"
)

// Config is a checked config with its presets and defaults expanded.
type Config struct {
	file        *config.Config
	hash        string
	checks      []check.Check
	edits       []check.Edit
	policies    []*policy
	defaults    *policy
	ownDialects []health.Named
	// now is zero until At is called.
	now       time.Time
	operators func() []operator
	language  func() *filters.Language
}

// ParseConfig reads YAML or JSON: a config, or Helm values with one under
// `config`.
func ParseConfig(data []byte) (*Config, error) {
	file, err := config.Parse(data)
	if err != nil {
		return nil, err
	}
	expanded, err := json.Marshal(file)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(expanded)
	c := Config{
		file:      file,
		hash:      hex.EncodeToString(sum[:4]),
		checks:    rules.Checks(),
		edits:     rules.Edits(),
		operators: sync.OnceValue(readOperators),
		language:  sync.OnceValue(readLanguage),
	}
	c.ownDialects = c.dialects()
	return c.At(time.Time{}), nil
}

// At returns the config without the exceptions that have ended by then. Until it is called, none has.
func (c *Config) At(now time.Time) *Config {
	dated := *c
	dated.now = now
	dated.defaults = dated.newPolicy(defaultsName, config.Policy{Mode: check.Enforce, Rules: c.file.Defaults.Rules})
	dated.policies = nil
	for _, name := range slices.Sorted(maps.Keys(c.file.Policies)) {
		if p := c.file.Policies[name]; p.Enabled {
			dated.policies = append(dated.policies, dated.newPolicy(distinctName(name), p))
		}
	}
	return &dated
}

// WithPresets returns the config with a policy for each preset after its own, for the commands that must know an operator's conventions.
func (c *Config) WithPresets() *Config {
	wider := *c
	wider.policies = slices.Clip(c.policies)
	for _, name := range presets.Names() {
		written := config.Bare(config.Preset(name))
		written.Preset = config.Preset(name)
		p := c.newPolicy(name, written)
		p.vocabulary = c.defaults.vocabulary
		wider.policies = append(wider.policies, p)
	}
	return &wider
}

// Hash identifies the expanded config.
func (c *Config) Hash() string { return c.hash }

// MaxMode is the ceiling on every mode.
func (c *Config) MaxMode() check.Mode { return c.file.MaxMode }

// MarshalJSON writes the expanded config, which ParseConfig reads back unchanged.
func (c *Config) MarshalJSON() ([]byte, error) { return json.Marshal(c.file) }

// NamespaceSelector selects the namespaces whose objects are judged. Evaluate
// does not apply it, because a write does not carry its namespace's labels.
func (c *Config) NamespaceSelector() *metav1.LabelSelector { return c.file.NamespaceSelector.Meta() }
