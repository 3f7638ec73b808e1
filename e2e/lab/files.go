package lab

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Root returns the checkout, or a path in it.
func Root(t T, path ...string) string {
	t.Helper()
	dir, err := os.Getwd()
	Must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "charts", "statute")); err == nil {
			return filepath.Join(dir, filepath.Join(path...))
		}
	}
	t.Fatalf("run this inside Statute's checkout")
	return ""
}

// Program returns the path of statute or of a pinned tool. An absolute path stays as it is.
func Program(t T, name string) string {
	t.Helper()
	path := Root(t, ".tools", "bin", name)
	if name == "statute" {
		path = cmp.Or(os.Getenv("STATUTE_BINARY"), Root(t, "bin", name))
	} else if filepath.IsAbs(name) {
		path = name
	}
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; `make e2e` builds and fetches what these tests need", err)
	}
	return path
}

// Read returns a file's text.
func Read(t T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}

// ModuleFiles returns the text of the files in a dependency's folder.
func ModuleFiles(t T, module, pattern string) []string {
	t.Helper()
	folder, err := exec.CommandContext(t.Context(), "go", "list", "-C", Root(t, "e2e"), "-m", "-f", "{{.Dir}}", module).Output()
	Must(t, err)
	paths, err := filepath.Glob(filepath.Join(strings.TrimSpace(string(folder)), pattern))
	Must(t, errors.Join(err, Expect(len(paths) > 0, "%s has no %s", module, pattern)))
	var texts []string
	for _, path := range paths {
		texts = append(texts, Read(t, path))
	}
	return texts
}
