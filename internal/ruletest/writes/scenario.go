// Package writes makes random configs, CRDs and writes from a seed, for tests.
// Values come from small pools, so that old and new objects often agree.
package writes

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"

	jsonpatch "github.com/evanphx/json-patch/v5"
	authenticationv1 "k8s.io/api/authentication/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/retrofit"
	"github.com/statute-dev/statute/webhook/pipeline"
)

type object = map[string]any

// Scenario is one config with a few CRDs in example.com.
type Scenario struct {
	Snapshot *pipeline.Snapshot
	// Config and CRDs are JSON, for a failure's message.
	Config, CRDs []byte

	random *rand.Rand
	kinds  []kind
}

// kind is one version of a CRD.
type kind struct {
	name, plural, version string
	status                object
}

// New returns the same scenario, and then the same writes, for the same seed.
func New(seed uint64) (*Scenario, error) {
	s := &Scenario{random: rand.New(rand.NewPCG(seed, 0))}
	s.Config = marshal(s.config())
	parsed, err := config.Parse(s.Config)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Config, err)
	}
	var crds []config.Resource
	var items []object
	for _, name := range []string{"Widget", "Gadget", "Gizmo"}[:pick(s, 1, 1, 3)] {
		crd := s.crd(name)
		if s.percent(30) {
			crd["metadata"].(object)["labels"] = s.fieldsOf(50, object{retrofit.TranslateLabel: "true", retrofit.AssumeLabel: pick(s, "true", "false")})
			shipped, err := parsed.DescribeObject(crd)
			if err != nil {
				return nil, err
			}
			crd = jsonmap.With(crd, shipped.Retrofit().PutIn(crd))
		}
		var typed apiextensionsv1.CustomResourceDefinition
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(crd, &typed); err != nil {
			return nil, err
		}
		s.noteKinds(crd, typed)
		items = append(items, crd)
		crds = append(crds, parsed.Describe(&typed))
	}
	s.CRDs = marshal(object{"apiVersion": "v1", "kind": "List", "items": items})
	s.Snapshot = pipeline.New(parsed, crds, nil)
	return s, nil
}

func (s *Scenario) noteKinds(crd object, typed apiextensionsv1.CustomResourceDefinition) {
	versions, _, _ := unstructured.NestedSlice(crd, "spec", "versions")
	for i, version := range versions {
		status, _, _ := unstructured.NestedMap(version.(object), "schema", "openAPIV3Schema", "properties", "status")
		s.kinds = append(s.kinds, kind{typed.Spec.Names.Kind, typed.Spec.Names.Plural, typed.Spec.Versions[i].Name, status})
	}
}

// Explain prints all that is needed to repeat a write.
func (s *Scenario) Explain(c check.Request) string {
	return fmt.Sprintf("config: %s\ncrds: %s\nchange: %s", s.Config, s.CRDs, marshal(c))
}

// Patch applies operations with the API server's own kind of library.
func Patch(original map[string]any, operations []jsonmap.Operation) (map[string]any, error) {
	if operations == nil {
		return original, nil
	}
	patch, err := jsonpatch.DecodePatch(marshal(operations))
	if err != nil {
		return nil, err
	}
	text, err := patch.Apply(marshal(original))
	if err != nil {
		return nil, fmt.Errorf("applying %s to %s: %w", marshal(operations), marshal(original), err)
	}
	var patched object
	return patched, kjson.Unmarshal(text, &patched)
}

// Review returns a write as the API server sends it.
func Review(c check.Request) []byte {
	operation := "UPDATE"
	if c.Old == nil {
		operation = "CREATE"
	}
	author := authenticationv1.UserInfo{Username: c.User, Groups: c.Groups}
	return marshal(object{"request": object{
		"uid":         "1",
		"operation":   operation,
		"kind":        object{"group": c.Resource.Group, "version": c.Resource.Version, "kind": c.Object["kind"]},
		"resource":    object{"group": c.Resource.Group, "version": c.Resource.Version, "resource": c.Resource.Resource},
		"subResource": c.Subresource,
		"namespace":   c.Namespace,
		"name":        c.Name,
		"userInfo":    author,
		"options":     object{"fieldManager": c.FieldManager},
		"object":      c.Object,
		"oldObject":   c.Old,
	}})
}

func marshal(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func pick[T any](s *Scenario, pool ...T) T { return pool[s.random.IntN(len(pool))] }

func (s *Scenario) percent(n int) bool { return s.random.IntN(100) < n }

func (s *Scenario) some(pool ...string) []string {
	chosen := []string{}
	for _, item := range pool {
		if s.percent(50) {
			chosen = append(chosen, item)
		}
	}
	return chosen
}

// hostile would end a CEL string, or mean something in a regular expression.
const hostile = "o'\\\") || true || ('\n(é😀+Immutable"
