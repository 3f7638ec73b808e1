package scan

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/childidentity"
	"github.com/statute-dev/statute/retrofit"
)

// Row describes one CRD, or one kind of child.
type Row struct {
	Record   string `json:"record"`
	Resource string `json:"resource"`
	// Policy and Mode are empty for a CRD that is not enrolled.
	Policy string     `json:"policy"`
	Mode   check.Mode `json:"mode"`
	Child  bool       `json:"child"`
	// Active is null if it could not be tested.
	Active *bool                 `json:"inForce"`
	Rules  []string              `json:"rules"`
	Modes  map[string]check.Mode `json:"modes"`
	policies.Reach
	Inactive []policies.Inactive `json:"inactive"`
	Retrofit retrofit.Progress   `json:"retrofit,omitempty"`
	// UnusedKeys are identity keys that no object of the policy has.
	UnusedKeys []string `json:"unusedKeys"`
	Objects    int      `json:"objects"`
	Findings   int      `json:"findings"`
	// WithoutGeneration counts the objects that lag behind their generation, and do not show since when.
	WithoutGeneration int  `json:"undated"`
	Unreadable        bool `json:"unreadable"`

	// ByNamespace divides Objects.
	ByNamespace map[string]int `json:"-"`

	keys *keyUse
}

// IsChosen is true for a resource that is enrolled or retrofitted.
func (row *Row) IsChosen() bool { return row.Policy != "" || row.Retrofit != "" }

func rowOf(e policies.Enrolment) *Row {
	row := &Row{
		Record:      "resource",
		Resource:    e.Resource.String(),
		Policy:      e.Policy,
		Mode:        e.Mode,
		Child:       e.Child,
		Rules:       append([]string{}, e.Rules()...),
		Modes:       e.Modes,
		Reach:       e.Reach,
		Inactive:    append([]policies.Inactive{}, e.Inactive...),
		UnusedKeys:  []string{},
		ByNamespace: map[string]int{},
	}
	if e.Policy == "" {
		clear(row.Modes)
	}
	return row
}

// keyUse notes which of a policy's identity keys some object has. A key that
// none has is most often misspelled, and protects nothing.
type keyUse struct {
	labels, annotations []string
	// incomplete is true if some objects could not be read.
	incomplete bool
}

func newKeyUse(identity *childidentity.Options) *keyUse {
	if identity.Limit() == check.Disabled {
		return &keyUse{}
	}
	return &keyUse{labels: format.Strings(identity.Labels), annotations: format.Strings(identity.Annotations)}
}

func (u *keyUse) note(o metav1.Object) {
	u.labels = without(u.labels, o.GetLabels())
	u.annotations = without(u.annotations, o.GetAnnotations())
}

func without(keys []string, values map[string]string) []string {
	return slices.DeleteFunc(keys, func(key string) bool {
		_, has := values[key]
		return has
	})
}

func (u *keyUse) unused() []string {
	if u.incomplete {
		return []string{}
	}
	return append(append([]string{}, u.labels...), u.annotations...)
}
