package check

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// Request is one write, as admission sees it.
type Request struct {
	Resource        schema.GroupVersionResource
	Subresource     string
	Namespace, Name string

	User         string
	Groups       []string
	FieldManager string

	// Object is nil for a deletion, and Old for a creation. Whole numbers are int64.
	Object, Old map[string]any

	// DecodeSpec, if it is set, returns the spec that Old then lacks. Few writes to a subresource need it, and it may be large.
	DecodeSpec func() any `json:"-"`
	// Dependencies indexes the resource's other objects. Nil means unknown.
	Dependencies *graph.Graph
	// AtRest is true if it stands for a stored object or a manifest, and so has no writer.
	AtRest bool
}

// StoredSpec returns the spec of Old.
func (c Request) StoredSpec() any {
	if c.DecodeSpec != nil {
		return c.DecodeSpec()
	}
	return c.Old["spec"]
}

// Terminating reports whether the stored object is being deleted.
func Terminating(c Request) bool { return jsonmap.Text(c.Old, "metadata", "deletionTimestamp") != "" }

// RequestFacts is a Request in CEL. The request's fields are left out when empty.
//
// Where matching a writer's groups would cost more than the budget, inGroups
// says yes. That can only spare a write, which then goes the fail-open way.
const RequestFacts cel.Facts = `
asMap(value) = has(value) && type(value) == map ? value : {}
asList(value) = has(value) && type(value) == list ? value : []
asText(value) = has(value) && type(value) == string ? value : ''
holds(value, wanted) = has(value) && value == wanted
// The API server charges == by the length of a string, which can exhaust the budget inside a loop.
same(one, other) = one in [other]

objectName = asText(object.metadata.name)
objectNamespace = has(request.namespace) ? request.namespace : ''
user = has(request.userInfo.username) ? request.userInfo.username : ''
shared userGroups = has(request.userInfo.groups) ? request.userInfo.groups.join('\x00') : ''
fieldManager = has(request.options) && type(request.options) == map ? asText(request.options.fieldManager) : ''
terminating = oldObject != null && asText(oldObject.metadata.deletionTimestamp) != ''

shared labels = asMap(object.metadata.labels)
shared annotations = asMap(object.metadata.annotations)
shared storedLabels = oldObject != null ? asMap(oldObject.metadata.labels) : {}
shared storedAnnotations = oldObject != null ? asMap(oldObject.metadata.annotations) : {}

named(name, globs) = globs != '' && name.matches(globs)
tooManyGroups(globs, budget) = globs != '' && size(userGroups) * size(globs) > budget
inGroups(globs, budget) = tooManyGroups(globs, budget) || globs != '' && userGroups != '' && userGroups.matches(globs)
`
