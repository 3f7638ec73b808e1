// Package policies is Statute's pure core. It judges writes and describes, as
// CEL filters, which writes are worth judging. It has no client, logger or clock.
//
// ParseConfig reads a config, Config.Describe reduces each CRD to its facts,
// and Config.Snapshot joins the two. A Snapshot never changes and is safe for
// concurrent use.
package policies

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies/internal/config"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// Config is a checked config with its presets and defaults expanded.
type Config struct {
	file     *config.Config
	hash     string
	policies []*policy
	defaults *policy
	// fields are the schema paths that some rule asks about.
	fields []fieldpath.Path
}

// ParseConfig reads YAML or JSON: a config, or Helm values with one under
// `config`. Empty input gives the defaults.
func ParseConfig(data []byte) (*Config, error) {
	document, err := onlyDocument(data)
	if err != nil {
		return nil, err
	}
	file, err := config.Decode(document)
	if err != nil {
		return nil, err
	}
	expanded, err := json.Marshal(file)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(expanded)
	c := &Config{file: file, hash: hex.EncodeToString(sum[:4])}
	for _, name := range slices.Sorted(maps.Keys(file.Policies)) {
		if p := file.Policies[name]; p.Enabled {
			c.policies = append(c.policies, newPolicy(name, p, file))
		}
	}
	c.defaults = newPolicy("defaults", config.Policy{Mode: rule.Enforce, Rules: file.Defaults.Rules}, file)
	fields := map[string]fieldpath.Path{}
	for _, p := range append([]*policy{c.defaults}, c.policies...) {
		// `statute reconcile` needs the handled field even where the rule is off.
		for _, options := range append([]rule.Options{&p.rules.ReconcileRequest}, p.enabled...) {
			if reader, ok := options.(rule.FieldReader); ok {
				for _, path := range reader.SchemaFields() {
					fields[path.String()] = path
				}
			}
		}
	}
	c.fields = slices.Collect(maps.Values(fields))
	return c, nil
}

func onlyDocument(data []byte) (*yaml.Node, error) {
	var found *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, err
		case document.Content[0].ShortTag() == "!!null":
		case found != nil:
			return nil, fmt.Errorf("line %d: a second document; a config is one document", document.Content[0].Line)
		default:
			found = &document
		}
	}
}

// Hash identifies the expanded config.
func (c *Config) Hash() string { return c.hash }

// MarshalJSON writes the expanded config, which ParseConfig reads back unchanged.
func (c *Config) MarshalJSON() ([]byte, error) { return json.Marshal(c.file) }

// NamespaceSelector selects the namespaces whose objects are judged. Evaluate
// does not apply it, because a write does not carry its namespace's labels.
func (c *Config) NamespaceSelector() *metav1.LabelSelector { return c.file.NamespaceSelector.Meta() }

// ConfigSchema returns the JSON Schema of a config.
func ConfigSchema() ([]byte, error) { return json.Marshal(config.JSONSchema()) }
