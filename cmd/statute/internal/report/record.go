package report

import (
	"encoding/json"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
)

// The values of "msg" in the decision log.
const (
	admission   = "admission"
	enrolled    = "enrolled"
	released    = "released"
	dropped     = "dropped"
	selfChecked = "self-check"
	stopped     = "stopped"
	explained   = "exception"
)

// line is what the report needs of a line of the decision log.
type line struct {
	Time     time.Time `json:"-"`
	Message  string    `json:"msg"`
	Config   string    `json:"config"`
	Replica  string    `json:"replica"`
	Group    string    `json:"group"`
	Resource string    `json:"resource"`

	UID          string           `json:"uid"`
	Phase        string           `json:"phase"`
	DryRun       bool             `json:"dryRun"`
	User         string           `json:"user"`
	FieldManager string           `json:"fieldManager"`
	Namespace    string           `json:"namespace"`
	Name         string           `json:"name"`
	Decision     policies.Verdict `json:"decision"`
	Findings     []check.Finding  `json:"findings"`
	Edits        []policies.Edit  `json:"edits"`
	Unverified   bool             `json:"unverified"`

	Policy  string          `json:"policy"`
	Mode    check.Mode      `json:"mode"`
	MaxMode check.Mode      `json:"maxMode"`
	Modes   json.RawMessage `json:"modes"`
	policies.Reach
	Inactive   []policies.Inactive `json:"inactive"`
	Exceptions []string            `json:"exceptions"`

	Active bool     `json:"inForce"`
	Stale  []string `json:"stale"`
	Until  string   `json:"until"`
	Reason string   `json:"reason"`

	Count int       `json:"count"`
	Since time.Time `json:"-"`
}

func (l *line) resource() string {
	return schema.GroupResource{Group: l.Group, Resource: l.Resource}.String()
}

// parseTime also takes the spellings that log stores give a time: a space for the T, and an offset without its colon.
func parseTime(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	text = strings.Replace(text, " ", "T", 1)
	if parsed, err := time.Parse(time.RFC3339, text); err == nil {
		return parsed, nil
	}
	return time.Parse("2006-01-02T15:04:05Z0700", text)
}

func parseLine(text []byte) *line {
	var written struct {
		line
		Time  string `json:"ts"`
		Since string `json:"since"`
	}
	if json.Unmarshal(text, &written) != nil {
		return nil
	}
	l := written.line
	var err error
	if l.Time, err = parseTime(written.Time); err != nil {
		return nil
	}
	if l.Since, err = parseTime(written.Since); err != nil {
		return nil
	}
	switch l.Message {
	case admission, enrolled, released:
		if l.Resource != "" {
			return &l
		}
	case selfChecked, stopped, explained:
		if l.Replica != "" && l.Config != "" && !l.Time.IsZero() {
			return &l
		}
	case dropped:
		if l.Count > 0 && !l.Since.IsZero() {
			return &l
		}
	}
	return nil
}
