package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"regexp"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"sigs.k8s.io/yaml"
)

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

// samples has a file for each command that reads one.
func samples() map[string]string {
	return map[string]string{"lint -": "manifests.yaml", "readiness -": "manifests.yaml", "config -": "config.yaml", "report": "decisions.jsonl"}
}

func TestAFileMeansTheSameHoweverItIsSaved(t *testing.T) {
	for command, name := range samples() {
		text := sample(t, name)
		want := statute(t, strings.NewReader(text), strings.Fields(command)...)
		if want.Status == 2 || want.Stdout == "" {
			t.Fatalf("%s: %+v", command, want)
		}
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		for how, form := range map[string]string{
			"with a byte-order mark":  "\ufeff" + text,
			"with CRLF":               crlf,
			"by PowerShell":           wide,
			"without a last line end": strings.TrimSuffix(text, "\n"),
			"with gzip":               zipped(text),
		} {
			if diff := gocmp.Diff(want, statute(t, strings.NewReader(form), strings.Fields(command)...)); diff != "" {
				t.Errorf("%s, saved %s: %s", command, how, diff)
			}
		}
	}
}

func TestAnotherEncodingIsNamed(t *testing.T) {
	for command, name := range samples() {
		text := sample(t, name)
		unmarked, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(text)
		widest, _ := utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewEncoder().String(text)
		for how, form := range map[string]string{
			"UTF-16 without a record": unmarked,
			"UTF-32":                  widest,
			"Windows-1252":            strings.NewReplacer("ë", "\xeb", "é", "\xe9", "operator", "op\xe9rateur").Replace(text),
		} {
			if got := statute(t, strings.NewReader(form), strings.Fields(command)...); got.Status != 2 || !strings.Contains(got.Stderr, "not UTF-8") {
				t.Errorf("%s, saved as %s: %+v", command, how, got)
			}
		}
	}
}

func TestManifestsMeanTheSameInAnyWrapping(t *testing.T) {
	lint := func(text string) string {
		return regexp.MustCompile(`(?m)^-:\d+: `).ReplaceAllString(statute(t, strings.NewReader(text), "lint", "-").Stdout, "")
	}
	text := sample(t, "manifests.yaml")
	var items []string
	for document := range strings.SplitSeq(text, "---\n") {
		item, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		items = append(items, string(item))
	}
	list := `{"apiVersion":"v1","kind":"List","items":[` + strings.Join(items, ",") + "]}"
	dumped, _ := yaml.JSONToYAML([]byte(list))
	for name, form := range map[string]string{
		"a JSON stream":          strings.Join(items, "\n"),
		"a JSON array":           "[" + strings.Join(items, ",\n\t") + "]",
		"a JSON List":            list,
		"kubectl's List":         string(dumped),
		"helm template's output": "---\n# Source: a.yaml\n" + strings.ReplaceAll(text, "---\n", "---\n# Source: empty.yaml\n--- # next\n") + "...\n",
		"a merge key": strings.NewReplacer(
			"  annotations:", "  x: &t {reconcileAt: now}\n  annotations:",
			"  reconcileAt: 2026-01-01T00:00:00Z", "  <<: *t",
		).Replace(text),
	} {
		if diff := gocmp.Diff(lint(text), lint(form)); diff != "" || lint(form) == "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestLintRefusesWhatIsPastItsLimits(t *testing.T) {
	bomb := "apiVersion: v1\nkind: X\na0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	for want, text := range map[string]string{
		"aliases expand":       bomb,
		"more than 256 levels": strings.Repeat(`{"a":`, 300) + "1" + strings.Repeat("}", 300),
		"nested more than":     "apiVersion: v1\nkind: X\nspec: &itself [*itself]\n",
		"above the limit":      strings.Repeat(zipped(strings.Repeat("#", 1<<20)), 129),
	} {
		if got := statute(t, strings.NewReader(text), "lint", "-"); got.Status != 2 || !strings.Contains(got.Stderr, want) {
			t.Errorf("want %q, got %+v", want, got)
		}
	}
}

func TestAnExportMayRespellTimesAndNumbers(t *testing.T) {
	log := sample(t, "decisions.jsonl") + `{"ts":"2026-01-01T00:20:00Z","msg":"dropped","count":7,"since":"2026-01-01T00:15:00Z"}` + "\n"
	want := statute(t, strings.NewReader(log), "report")
	times := regexp.MustCompile(`("(?:ts|since)":"[0-9-]+)T([0-9:.]+)Z`)
	for _, spelling := range []string{"$1 ${2}Z", "${1}T$2+0000"} {
		respelled := times.ReplaceAllString(log, spelling)
		if got := statute(t, strings.NewReader(respelled), "report"); respelled == log || got != want {
			t.Errorf("%s: %+v", spelling, got)
		}
	}

	review := `{"request":{"uid":"1","operation":"UPDATE","resource":{"group":"example.com","version":"v1","resource":"widgets"},"subResource":"status",` +
		`"oldObject":{"metadata":{"generation":1.0}},"object":{"status":{"observedGeneration":5.0}}}}`
	got := statute(t, strings.NewReader(review), "replay", "--config", "../../examples/values.yaml", "--crds", "../../examples/widgets", "-")
	if !strings.Contains(got.Stdout, "status.observedGeneration is 5 but metadata.generation is 1") {
		t.Errorf("%+v", got)
	}
}
