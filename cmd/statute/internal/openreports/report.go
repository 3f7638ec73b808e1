// Package openreports presents a scan as the reports of openreports.io, which Policy Reporter and the like show.
package openreports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/scan"
	"github.com/statute-dev/statute/internal/check"
)

const (
	apiVersion = "openreports.io/v1alpha1"
	source     = "statute"
	ownerLabel = "app.kubernetes.io/managed-by"
	// maxResults keeps a report well below etcd's limit on an object.
	maxResults = 1000
)

// Report is a Report, or with no namespace a ClusterReport.
type Report struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Source          string            `json:"source"`
	Summary         summary           `json:"summary"`
	Results         []result          `json:"results"`

	omitted int
	// invalid has the resources with a finding that counts.
	invalid map[string]bool
}

type summary struct {
	Pass  int `json:"pass"`
	Fail  int `json:"fail"`
	Warn  int `json:"warn"`
	Error int `json:"error"`
	Skip  int `json:"skip"`
}

type result struct {
	Source     string                   `json:"source"`
	Policy     string                   `json:"policy"`
	Rule       string                   `json:"rule"`
	Category   string                   `json:"category,omitempty"`
	Severity   string                   `json:"severity,omitempty"`
	Result     string                   `json:"result"`
	Scored     bool                     `json:"scored"`
	Timestamp  metav1.Timestamp         `json:"timestamp"`
	Resources  []corev1.ObjectReference `json:"resources,omitempty"`
	Message    string                   `json:"message"`
	Properties properties               `json:"properties,omitzero"`
}

type properties struct {
	Resource  string `json:"resource,omitempty"`
	Version   string `json:"version,omitempty"`
	Path      string `json:"path,omitempty"`
	Exception string `json:"exception,omitempty"`
}

// Collector takes the findings of one scan.
type Collector struct {
	name    string
	reports map[string]*Report
}

// NewCollector returns one whose reports all have a name.
func NewCollector(name string) *Collector {
	return &Collector{name: name, reports: map[string]*Report{}}
}

// Add files a finding under its object's namespace.
func (c *Collector) Add(f finding.Located) {
	about := f.About
	category, _, _ := strings.Cut(f.Check, "/")
	r := result{
		Policy:     f.Policy,
		Rule:       f.Check,
		Category:   category,
		Scored:     f.Counts(),
		Message:    f.PublicMessage,
		Properties: properties{Resource: about.Resource, Version: about.Version, Path: f.Path, Exception: f.Exception},
	}
	if about.APIVersion != "" {
		r.Resources = []corev1.ObjectReference{{APIVersion: about.APIVersion, Kind: about.Kind, Namespace: about.Namespace, Name: about.Name, UID: about.UID}}
	}
	report := c.of(about.Namespace)
	counter := &report.Summary.Warn
	switch {
	case f.Check == "scan/unreadable":
		r.Result, counter = "error", &report.Summary.Error
	case f.Exception != "":
		r.Result, counter = "skip", &report.Summary.Skip
	case f.Severity == check.Error:
		r.Result, r.Severity, counter = "fail", "high", &report.Summary.Fail
	case f.Severity == check.Warning:
		r.Result, r.Severity = "warn", "medium"
	default:
		r.Result, r.Severity = "warn", "info"
	}
	*counter++
	report.invalid[about.Resource] = report.invalid[about.Resource] || f.Counts()
	report.add(r)
}

// Finish returns the cluster's report, and then one for each namespace in which something was evaluated.
func (c *Collector) Finish(rows []*scan.Row, now time.Time) []*Report {
	c.of("")
	for _, row := range rows {
		for namespace, objects := range row.ByNamespace {
			if report := c.of(namespace); !report.invalid[row.Resource] && !row.Unreadable {
				report.Summary.Pass++
				report.add(result{Policy: row.Policy, Rule: row.Resource, Result: "pass", Scored: true, Message: fmt.Sprintf("no finding in %d objects", objects)})
			}
		}
	}
	var all []*Report
	for _, namespace := range slices.Sorted(maps.Keys(c.reports)) {
		report := c.reports[namespace]
		if report.omitted > 0 {
			message := fmt.Sprintf("%d more results are left out; `statute scan` prints them all", report.omitted)
			report.Results = append(report.Results, result{Rule: "more", Result: "warn", Message: message})
		}
		for i := range report.Results {
			r := &report.Results[i]
			r.Source, r.Policy, r.Timestamp = source, cmp.Or(r.Policy, "defaults"), metav1.Timestamp{Seconds: now.Unix()}
		}
		all = append(all, report)
	}
	return all
}

func (c *Collector) of(namespace string) *Report {
	if c.reports[namespace] == nil {
		kind := "Report"
		if namespace == "" {
			kind = "ClusterReport"
		}
		c.reports[namespace] = &Report{
			TypeMeta: metav1.TypeMeta{APIVersion: apiVersion, Kind: kind},
			Metadata: metav1.ObjectMeta{Namespace: namespace, Name: c.name, Labels: map[string]string{ownerLabel: source}},
			Source:   source,
			Results:  []result{},
			invalid:  map[string]bool{},
		}
	}
	return c.reports[namespace]
}

func (r *Report) add(one result) {
	if len(r.Results) < maxResults {
		r.Results = append(r.Results, one)
	} else {
		r.omitted++
	}
}
