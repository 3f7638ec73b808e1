package input

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	yamlv3 "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/internal/config"
)

// Settings are a config, and what stood beside it.
type Settings struct {
	Config *config.Config
	// Digest is that of the config's text, and so the same in every version of Statute.
	Digest string
	Chart  ChartValues
}

// ChartValues are those that say how the webhook is registered. What is not given is zero.
type ChartValues struct {
	FullnameOverride string `json:"fullnameOverride"`
	Service          struct {
		Port int32 `json:"port"`
	} `json:"service"`
	Registration struct {
		Mode              string   `json:"mode"`
		FailOpen          bool     `json:"failOpen"`
		ExcludeNamespaces []string `json:"excludeNamespaces"`
	} `json:"registration"`
	TLS struct {
		ExistingSecret string `json:"existingSecret"`
	} `json:"tls"`
	ServiceAccount struct {
		Name string `json:"name"`
	} `json:"serviceAccount"`
	// Namespace is the release's, which only the chart's ConfigMap tells.
	Namespace string `json:"-"`
}

// ConfigKey is the config's key in the chart's ConfigMap.
const ConfigKey = "config.yaml"

// ReadSettings reads a config, Helm values that have one, or manifests with the
// chart's ConfigMap among them. An empty path gives the defaults.
func ReadSettings(path string, stdin io.Reader) (Settings, error) {
	if path == "" {
		return parseSettings(&Document{}, []byte("{}"), nil)
	}
	var text []byte
	var holders []*Object
	r := fileReader{Manifests: &Manifests{}, file: file{path: path}, visit: func(o *Object) *Error {
		if data, _, _ := unstructured.NestedString(o.Object, "data", ConfigKey); o.GetKind() == "ConfigMap" && strings.Contains(data, "statute.dev/v1") {
			holders = append(holders, o)
		}
		return nil
	}}
	problem := eachDocument(path, stdin, func(d *Document) {
		text = append(text, d.Text...)
		r.document(d)
	})
	unreadable := slices.IndexFunc(r.Problems, func(e *Error) bool { return errors.Is(e, ErrEncoding) || errors.Is(e, ErrTemplate) })
	switch {
	case problem != nil:
		return Settings{}, problem
	case len(holders) > 1:
		return Settings{}, holders[1].Errorf("", "a second ConfigMap with a Statute config; keep one")
	case len(holders) == 1:
		return SettingsIn(&holders[0].Unstructured, path, holders[0].Line("data["+ConfigKey+"]"))
	case unreadable >= 0:
		return Settings{}, r.Problems[unreadable]
	}
	text = asYAML(bytes.ToValidUTF8(text, nil))
	return parseSettings(&Document{File: path}, text, text)
}

// SettingsIn reads the chart's ConfigMap, whose config starts after a line of a file.
func SettingsIn(configMap *unstructured.Unstructured, file string, line int) (Settings, error) {
	data, _, _ := unstructured.NestedStringMap(configMap.Object, "data")
	settings, err := parseSettings(&Document{File: file, linesBefore: line}, []byte(data[ConfigKey]), []byte(data["values.yaml"]))
	settings.Chart.Namespace = configMap.GetNamespace()
	return settings, err
}

// parseSettings leaves out only the Config if that cannot be read.
func parseSettings(at *Document, text, values []byte) (Settings, error) {
	settings := Settings{Digest: fmt.Sprintf("%x", sha256.Sum256(bytes.TrimSpace(text)))}
	valuesErr := yaml.Unmarshal(values, &settings.Chart)
	parsed, err := config.Parse(text)
	if _, namesLines := errors.AsType[*yamlv3.TypeError](err); err != nil && !namesLines && strings.HasPrefix(err.Error(), "yaml: ") {
		return settings, at.syntaxError(err)
	} else if err != nil {
		var problems []error
		for message := range strings.SplitSeq(strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:\n"), "\n") {
			line, reason := lineOf(message)
			problems = append(problems, at.errorf(line, "%s", reason))
		}
		return settings, errors.Join(problems...)
	}
	if valuesErr != nil && bytes.Contains(values, []byte("registration")) {
		return settings, &Error{File: at.File, Err: fmt.Errorf("the chart's values: %w", valuesErr)}
	}
	settings.Config = parsed.At(time.Now())
	return settings, nil
}

var surrogatePair = regexp.MustCompile(`\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..`)

// asYAML removes what JSON allows and the YAML parser refuses.
func asYAML(text []byte) []byte {
	if !json.Valid(text) {
		return text
	}
	return surrogatePair.ReplaceAllFunc(bytes.ReplaceAll(text, []byte("\t"), []byte(" ")), func(escape []byte) []byte {
		var character string
		if len(escape) == 2 || json.Unmarshal([]byte(`"`+string(escape)+`"`), &character) != nil {
			return escape
		}
		return []byte(character)
	})
}
