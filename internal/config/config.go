// Package config reads Statute's config strictly, with presets and defaults expanded,
// and says which of its policies governs a CRD.
package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/presets"
)

// Config is a checked file, as of some time. It never changes. Its JSON is the expanded file.
type Config struct {
	*File
	// Active has the enabled policies, in the order of their names.
	Active []*Policy `json:"-"`
	// ForLabelled is the policy of a CRD that has the mode label, and that no other matches.
	ForLabelled *Policy `json:"-"`
	// Hash identifies the expanded file.
	Hash string `json:"-"`
	// Now is zero until At is called.
	Now time.Time `json:"-"`
}

// Parse reads YAML or JSON: a config, or Helm values with one under `config`.
func Parse(data []byte) (*Config, error) {
	file, err := parseFile(data)
	if err != nil {
		return nil, err
	}
	expanded, err := json.Marshal(file)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(expanded)
	return Config{File: file, Hash: hex.EncodeToString(sum[:4])}.At(time.Time{}), nil
}

// At returns the config without the exceptions that have ended by then.
func (c Config) At(now time.Time) *Config {
	c.Now, c.Active = now, nil
	c.ForLabelled = c.newPolicy(DefaultsName, PolicySpec{Mode: check.Enforce, Rules: c.Defaults.Rules})
	for _, name := range slices.Sorted(maps.Keys(c.Policies)) {
		if spec := c.Policies[name]; spec.Enabled {
			c.Active = append(c.Active, c.newPolicy(distinctName(name), spec))
		}
	}
	return &c
}

// WithPresets returns the config with a policy for each preset after its own, for the commands that must know an operator's conventions.
func (c Config) WithPresets() *Config {
	c.Active = slices.Clip(c.Active)
	for _, name := range presets.Names() {
		spec := Preset(name).Spec()
		spec.Preset = Preset(name)
		policy := c.newPolicy(name, spec)
		policy.words = c.ForLabelled.words
		c.Active = append(c.Active, policy)
	}
	return &c
}

// Named returns the policy with a name, or else the defaults.
func (c *Config) Named(name string) *Policy {
	if at := slices.IndexFunc(c.Active, func(p *Policy) bool { return p.Name == name }); at >= 0 {
		return c.Active[at]
	}
	return c.ForLabelled
}
