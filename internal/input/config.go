package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/policies"
)

var (
	configFault   = regexp.MustCompile(`^(?:yaml: )?line (\d+): (.*)`)
	surrogatePair = regexp.MustCompile(`\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..`)
)

// ReadConfig reads a config, Helm values that have one, or manifests with the
// chart's ConfigMap among them. An empty path gives the defaults.
func ReadConfig(path string, stdin io.Reader) (*policies.Config, error) {
	if path == "" {
		return policies.ParseConfig(nil)
	}
	text, fault := readText(path, stdin)
	if fault != nil {
		return nil, fault
	}
	text, offset, fault := unwrapConfig(path, text)
	if fault != nil {
		return nil, fault
	}
	config, err := policies.ParseConfig(asYAML(text))
	if err == nil {
		return config, nil
	}
	var faults []*Error
	for reason := range strings.SplitSeq(explain(err.Error()), "\n") {
		fault := &Error{File: path, Err: errors.New(reason)}
		if m := configFault.FindStringSubmatch(reason); m != nil {
			line, _ := strconv.Atoi(m[1])
			fault.Line, fault.Err = offset+line, errors.New(m[2])
		}
		faults = append(faults, fault)
	}
	return nil, Join(faults)
}

// unwrapConfig returns the config's text and the number of lines before it.
func unwrapConfig(path string, text []byte) (config []byte, offset int, fault *Error) {
	documents, faults := parse(text)
	var holder *Object
	for _, d := range documents {
		if fault := d.read(path); fault != nil && !errors.Is(fault, errNoObject) {
			faults = append(faults, fault)
		}
		for _, o := range d.Objects {
			data, _, _ := unstructured.NestedString(o.Object, "data", "config.yaml")
			if o.GetKind() != "ConfigMap" || !strings.Contains(data, "statute.dev/v1") {
				continue
			}
			if holder != nil {
				return nil, 0, o.Errorf("", "a second ConfigMap with a Statute config; keep one")
			}
			holder, config = o, []byte(data)
		}
	}
	if holder != nil {
		return config, holder.Line("data[config.yaml]"), nil
	}
	if at := actionIn(text, faults); at >= 0 {
		return nil, 0, &Error{File: path, Line: 1 + bytes.Count(text[:at], []byte("\n")), Err: ErrTemplate}
	}
	return text, 0, nil
}

// asYAML removes what JSON allows and the YAML parser refuses.
func asYAML(text []byte) []byte {
	if text = asUTF8(text); !json.Valid(text) {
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

// ReadCRDs returns the facts of the CRDs at some paths. Of two with one name, the last counts.
func ReadCRDs(config *policies.Config, paths []string, stdin io.Reader) ([]policies.CRD, error) {
	m := ReadManifests(paths, stdin)
	var crds []policies.CRD
	for _, o := range m.Objects() {
		if crd, fault := o.CRD(); fault != nil {
			m.Faults = append(m.Faults, fault)
		} else if crd != nil {
			crds = append(crds, config.Describe(crd))
		}
	}
	if crds == nil && m.Faults == nil {
		m.Faults = slices.Concat(m.Templates, []*Error{{File: strings.Join(paths, ", "), Err: errors.New("has no CRD; save them with `kubectl get crds -o yaml`")}})
	}
	return crds, Join(m.Faults)
}
