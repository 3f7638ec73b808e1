package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"k8s.io/cli-runtime/pkg/genericiooptions"
)

type result struct {
	stdout, stderr string
	status         int
}

func statute(t testing.TB, stdin string, args ...string) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status := run(t.Context(), append([]string{"statute"}, args...), genericiooptions.IOStreams{In: strings.NewReader(stdin), Out: &stdout, ErrOut: &stderr})
	return result{stdout.String(), stderr.String(), status}
}

func (r result) expect(t testing.TB, status int, parts ...string) result {
	t.Helper()
	if r.status != status {
		t.Fatalf("status %d, want %d:\n%s%s", r.status, status, r.stdout, r.stderr)
	}
	for _, part := range parts {
		if !strings.Contains(r.stdout+r.stderr, part) {
			t.Fatalf("%q is not in:\n%s%s", part, r.stdout, r.stderr)
		}
	}
	return r
}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func folder(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

// savedAs returns a text in the encodings that editors and shells save it in.
func savedAs(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(text)
	return map[string]string{
		"with a byte-order mark": "\ufeff" + text, "with CRLF": crlf, "by PowerShell": little, "as UTF-16 without a mark": big,
		"without a last line end": strings.TrimSuffix(text, "\n"), "with gzip": zipped(text),
	}
}

func TestBadUsageIsStatus2(t *testing.T) {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	for command, want := range map[string]string{
		"lnt":                   "lint",
		"lint":                  "give at least one path",
		"lint - -o xml":         "want one of text, json, sarif",
		"lint - --config -":     "cannot be both",
		"lint absent.yaml":      "absent.yaml: no such file",
		"replay -":              `"crds" not set`,
		"reconcile widget":      "TYPE/NAME",
		"serve --config absent": "absent: no such file",
		"scan":                  "no cluster is configured",
		"render":                "or give --crds",
	} {
		t.Run(command, func(t *testing.T) { statute(t, "", strings.Fields(command)...).expect(t, 2, want) })
	}
}

func TestCompletionAndVersion(t *testing.T) {
	statute(t, "", "completion", "bash").expect(t, 0, "__start_statute")
	statute(t, "", "__complete", "lint", "-o", "").expect(t, 0, "sarif")
	statute(t, "", "version", "-o", "json").expect(t, 0, `"version":"devel"`)
}
