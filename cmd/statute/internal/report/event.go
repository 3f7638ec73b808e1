package report

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
)

// event is what the report needs of an event of the API server's audit log. JSON's keys match in
// any letter case, so it also takes a row of AKS's tables AKSAudit and AKSAuditAdmin.
type event struct {
	AuditID          string                    `json:"auditID"`
	RequestURI       string                    `json:"requestURI"`
	Received         time.Time                 `json:"requestReceivedTimestamp"`
	Ended            time.Time                 `json:"stageTimestamp"`
	EndedInAKS       string                    `json:"StageReceivedTime"`
	User             column[account]           `json:"user"`
	ImpersonatedUser account                   `json:"impersonatedUser"`
	Object           column[reference]         `json:"objectRef"`
	Annotations      column[map[string]string] `json:"annotations"`
}

type account struct {
	Name string `json:"username"`
}

type reference struct {
	Group     string `json:"apiGroup"`
	Resource  string `json:"resource"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// column is an object that Azure's command line prints as a string of JSON, or as a word if there is none.
type column[T any] struct{ value T }

func (c *column[T]) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		data = []byte(text)
	}
	_ = json.Unmarshal(data, &c.value)
	return nil
}

// gkeEntry is an event as Cloud Logging has it. Its labels are the annotations.
type gkeEntry struct {
	InsertID  string            `json:"insertId"`
	Timestamp time.Time         `json:"timestamp"`
	Labels    map[string]string `json:"labels"`
	Payload   struct {
		ServiceName    string `json:"serviceName"`
		ResourceName   string `json:"resourceName"`
		Authentication struct {
			Principal string `json:"principalEmail"`
		} `json:"authenticationInfo"`
	} `json:"protoPayload"`
}

// resourceName is GROUP/VERSION[/namespaces/NAMESPACE]/RESOURCE[/NAME[/SUBRESOURCE]], with "core" for the empty group.
var resourceName = regexp.MustCompile(`^(?:core|([^/]+))/[^/]+(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?`)

func (g gkeEntry) asEvent() *event {
	parts := resourceName.FindStringSubmatch(g.Payload.ResourceName)
	if g.Payload.ServiceName != "k8s.io" || parts == nil || g.Timestamp.IsZero() {
		return nil
	}
	e := &event{AuditID: g.InsertID, Ended: g.Timestamp}
	e.User.value.Name = g.Payload.Authentication.Principal
	e.Object.value = reference{Group: parts[1], Namespace: parts[2], Resource: parts[3], Name: parts[4]}
	e.Annotations.value = g.Labels
	return e
}

func parseEvent(text []byte) *event {
	var e event
	err := json.Unmarshal(text, &e)
	if e.AuditID == "" {
		var entry gkeEntry
		_ = json.Unmarshal(text, &entry)
		return entry.asEvent()
	}
	if e.EndedInAKS != "" {
		e.Ended, _ = parseTime(e.EndedInAKS)
	}
	if err != nil || e.time().IsZero() {
		return nil
	}
	return &e
}

func (e *event) time() time.Time { return cmp.Or(e.Ended, e.Received) }

// calls returns, as the decision log would have them, the calls that left annotations in the event.
func (e *event) calls() []*line {
	call := func(phase policies.Phase) *line {
		return &line{
			Time:         e.time(),
			Group:        e.Object.value.Group,
			Resource:     e.Object.value.Resource,
			UID:          e.AuditID,
			Phase:        string(phase),
			DryRun:       strings.Contains(e.RequestURI, "dryRun=All"),
			User:         cmp.Or(e.ImpersonatedUser.Name, e.User.value.Name),
			FieldManager: e.fieldManager(),
			Namespace:    e.Object.value.Namespace,
			Name:         e.Object.value.Name,
		}
	}
	mutating, validating := call(policies.Mutating), call(policies.Validating)
	for _, key := range slices.Sorted(maps.Keys(e.Annotations.value)) {
		value := []byte(e.Annotations.value[key])
		var findings []check.Finding
		// An annotation that does not parse is not Statute's.
		switch _, name, _ := strings.Cut(key, ".statute.dev/"); name {
		case "edits":
			_ = json.Unmarshal(value, &mutating.Edits)
		case "findings":
			_ = json.Unmarshal(value, &findings)
		}
		validating.Findings = append(validating.Findings, findings...)
	}
	return slices.DeleteFunc([]*line{mutating, validating}, func(l *line) bool { return len(l.Findings)+len(l.Edits) == 0 })
}

// fieldManager is empty if the client named none. The API server then derives one, and does not log it.
func (e *event) fieldManager() string {
	_, query, _ := strings.Cut(e.RequestURI, "?")
	values, _ := url.ParseQuery(query)
	return values.Get("fieldManager")
}
