package config

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/internal/format"
)

// Selector is a label selector.
type Selector struct {
	MatchLabels      map[string]string `json:"matchLabels,omitempty"`
	MatchExpressions []Requirement     `json:"matchExpressions,omitempty"`
}

// Requirement is one of a selector's expressions.
type Requirement struct {
	Key      format.LabelKey `json:"key" jsonschema:"required"`
	Operator Operator        `json:"operator" jsonschema:"required"`
	Values   []string        `json:"values,omitempty"`
}

// Operator relates a label to values.
type Operator string

// Values lists the operators.
func (Operator) Values() []string { return []string{"In", "NotIn", "Exists", "DoesNotExist"} }

// Meta converts s to the API's type.
func (s *Selector) Meta() *metav1.LabelSelector {
	selector := &metav1.LabelSelector{MatchLabels: s.MatchLabels}
	for _, r := range s.MatchExpressions {
		selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{
			Key:      string(r.Key),
			Operator: metav1.LabelSelectorOperator(r.Operator),
			Values:   r.Values,
		})
	}
	return selector.DeepCopy()
}

// Validate applies the API server's rules.
func (s *Selector) Validate() *format.Invalid {
	if _, err := metav1.LabelSelectorAsSelector(s.Meta()); err != nil {
		return &format.Invalid{Reason: err.Error()}
	}
	return nil
}
