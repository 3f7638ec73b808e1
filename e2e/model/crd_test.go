package model_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/e2e/lab"
)

// layout is what differs between the releases of one operator's CRD.
type layout struct {
	// revision is a field of spec that shows when the API server has the schema.
	revision int
	// versions starts with the storage version.
	versions                         []version
	datedConditions, keyedConditions bool
}

type version struct {
	name string
	// narrow is true if it lacks spec.tier and status.id.
	narrow                        bool
	declaresObserved, defaultsTop bool
}

func randomLayout(random *rand.Rand) layout {
	l := layout{datedConditions: random.IntN(4) > 0, keyedConditions: random.IntN(2) == 0}
	stored := version{name: "v1", declaresObserved: random.IntN(3) == 0}
	stored.defaultsTop = stored.declaresObserved && random.IntN(3) == 0
	l.versions = []version{stored}
	if stored.defaultsTop || random.IntN(2) == 0 {
		l.versions = append(l.versions, version{name: "v1beta1", narrow: true})
	}
	return l
}

// upgraded is the next release: its author adds the observedGeneration field, stores another version, or changes nothing that matters.
func (l layout) upgraded(random *rand.Rand) layout {
	l.revision++
	l.versions = slices.Clone(l.versions)
	switch stored := l.versions[0]; random.IntN(3) {
	case 0:
		l.versions[0].declaresObserved = true
	case 1:
		stored.name = fmt.Sprint("v", l.revision+1)
		l.versions = slices.Insert(l.versions, 0, stored)
	}
	return l
}

func (l layout) manifest(group, kind string) *unstructured.Unstructured {
	var versions []string
	for i, v := range l.versions {
		versions = append(versions, fmt.Sprintf(
			"{name: %s, served: true, storage: %t, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, properties: {spec: %s, status: %s}}}}",
			v.name, i == 0, l.spec(v), l.status(v)))
	}
	return lab.Object(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]ss.%[2]s},
  spec: {group: %[2]s, scope: Namespaced, names: {plural: %[1]ss, kind: %[3]s}, versions: [%[4]s]}}`,
		strings.ToLower(kind), group, kind, strings.Join(versions, ", "))
}

func (l layout) spec(v version) string {
	fields := fmt.Sprintf("size: {type: integer}, revision%d: {type: boolean}", l.revision)
	if !v.narrow {
		fields += ", tier: {type: string}"
	}
	return "{type: object, properties: {" + fields + "}}"
}

func (l layout) status(v version) string {
	const slot = ", observedGeneration: {type: integer}"
	item := "type: {type: string}, status: {type: string}, reason: {type: string}, message: {type: string}, lastTransitionTime: {type: string}"
	if l.datedConditions {
		item += slot
	}
	list := "type: array, items: {type: object, required: [type], properties: {" + item + "}}"
	if l.keyedConditions {
		list += ", x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type]"
	}
	fields, initial := "phase: {type: string}, note: {type: string}, conditions: {"+list+"}", ""
	if !v.narrow {
		fields += ", id: {type: string}"
	}
	if v.declaresObserved {
		fields += slot
	}
	if v.defaultsTop {
		initial = ", default: {observedGeneration: -1}"
	}
	return "{type: object, properties: {" + fields + "}" + initial + "}"
}
