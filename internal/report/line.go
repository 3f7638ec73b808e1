package report

import (
	"bytes"
	"encoding/json"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies"
)

// line is what the report needs of the decision log's three kinds of line.
type line struct {
	Time     time.Time `json:"ts"`
	Message  string    `json:"msg"`
	Group    string    `json:"group"`
	Resource string    `json:"resource"`

	UID       string             `json:"uid"`
	User      string             `json:"user"`
	Namespace string             `json:"namespace"`
	Name      string             `json:"name"`
	Decision  policies.Verdict   `json:"decision"`
	Findings  []policies.Finding `json:"findings"`

	Policy   string              `json:"policy"`
	Mode     policies.Mode       `json:"mode"`
	Inactive []policies.Inactive `json:"inactive"`

	// Log holds the real line in Docker's format.
	Log string `json:"log"`
	// text is the line without what a collector added.
	text []byte
}

func (l line) resource() string {
	return schema.GroupResource{Group: l.Group, Resource: l.Resource}.String()
}

// parse passes over the prefixes of kubectl and of container runtimes, none of which has a brace.
func parse(text []byte) (line, bool) {
	start := bytes.IndexByte(text, '{')
	if start < 0 {
		return line{}, false
	}
	l := line{text: bytes.TrimSpace(text[start:])}
	if json.Unmarshal(l.text, &l) != nil {
		return line{}, false
	}
	if l.Message == "" && l.Log != "" {
		return parse([]byte(l.Log))
	}
	known := l.Message == "admission" || l.Message == "enrolled" || l.Message == "released"
	return l, known && l.Resource != ""
}
