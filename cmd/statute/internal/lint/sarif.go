package lint

import (
	"io"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
)

// The part of SARIF 2.1.0 that code scanners read.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string       `json:"id"`
		ShortDescription sarifMessage `json:"shortDescription"`
		FullDescription  sarifMessage `json:"fullDescription"`
		Help             sarifMessage `json:"help"`
		Default          struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId,omitempty"`
		Level     string          `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

// WriteSARIF writes the findings, and the files that could not be read.
func WriteSARIF(w io.Writer, version string, findings []finding.Located, problems []*input.Error) error {
	run := sarifRun{Results: []sarifResult{}, Invocations: []sarifInvocation{{Successful: len(problems) == 0}}}
	run.Tool.Driver = sarifDriver{Name: "statute", Version: version, Rules: sarifRules(findings)}
	for _, f := range findings {
		run.Results = append(run.Results, sarifResult{f.Check, levelOf(f.Severity), sarifMessage{f.About.String() + ": " + f.Message}, locate(f.About.File, f.About.Line)})
	}
	for _, problem := range problems {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications,
			sarifResult{Level: "error", Message: sarifMessage{problem.Err.Error()}, Locations: locate(problem.File, problem.Line)})
	}
	encoder := terminal.JSON(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifRules describes lint's own checks, and those of admission that have found something.
func sarifRules(findings []finding.Located) []sarifRule {
	var all []sarifRule
	for _, c := range config.Checks() {
		if !strings.Contains(c.By, "lint") && !slices.ContainsFunc(findings, func(f finding.Located) bool { return f.Check == c.Name }) {
			continue
		}
		rule := sarifRule{ID: c.Name, ShortDescription: sarifMessage{c.Summary}}
		rule.FullDescription.Text = c.Summary + " It is a check of Statute's rule " + path.Dir(c.Name) + "."
		rule.Help.Text = c.Summary + " Each result says how to mend its object."
		rule.Default.Level = levelOf(c.Severity)
		all = append(all, rule)
	}
	return all
}

func levelOf(severity check.Severity) string {
	if severity == check.Hint {
		return "note"
	}
	return string(severity)
}

func locate(file string, line int) []sarifLocation {
	address := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		address.Scheme, address.Path = "file", "/"+strings.TrimPrefix(address.Path, "/")
	}
	var location sarifLocation
	location.Physical.Artifact.URI = address.String()
	// GitHub requires all four. A finding knows only its line.
	line = max(line, 1)
	location.Physical.Region = sarifRegion{StartLine: line, StartColumn: 1, EndLine: line, EndColumn: 2}
	return []sarifLocation{location}
}
