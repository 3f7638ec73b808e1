package input

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// ErrTemplate marks a file that must be rendered first.
var ErrTemplate = errors.New("an unrendered Helm template; pipe `helm template` into statute instead")

// Manifests is what was found at some paths, in order.
type Manifests struct {
	Documents []*Document
	// Faults has the files and documents that could not be read.
	Faults []*Error
	// Templates has the unrendered templates in folders. One that is named is a fault.
	Templates []*Error
}

// Objects lists the objects of all documents.
func (m Manifests) Objects() []*Object {
	var objects []*Object
	for _, d := range m.Documents {
		objects = append(objects, d.Objects...)
	}
	return objects
}

// Join makes one error of several faults, or nil of none.
func Join(faults []*Error) error {
	errs := make([]error, len(faults))
	for i, fault := range faults {
		errs[i] = fault
	}
	return errors.Join(errs...)
}

type file struct {
	path string
	// found is true for a file in a folder, which need not be a manifest.
	found bool
}

// ReadManifests reads files, folders with all that is in them, and standard input.
func ReadManifests(paths []string, stdin io.Reader) Manifests {
	files, faults := expand(paths)
	each := make([]Manifests, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range files {
		group.Go(func() error { each[i] = f.read(stdin); return nil })
	}
	_ = group.Wait()
	all := Manifests{Faults: faults}
	for _, m := range each {
		all.Documents = append(all.Documents, m.Documents...)
		all.Faults, all.Templates = append(all.Faults, m.Faults...), append(all.Templates, m.Templates...)
	}
	return all
}

func expand(paths []string) (files []file, faults []*Error) {
	seen := map[string]bool{}
	add := func(path string, found bool) {
		if clean := filepath.Clean(path); !seen[clean] {
			files, seen[clean] = append(files, file{path, found}), true
		}
	}
	for _, root := range paths {
		if info, err := os.Stat(root); root == Stdin || err != nil || !info.IsDir() {
			add(root, false)
			continue
		}
		// DirFS follows a root that is a link, which filepath.WalkDir does not.
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			path := filepath.Join(root, name)
			switch {
			case err != nil:
				faults = append(faults, fileError(path, err))
			case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case isManifestFile(path):
				add(path, true)
			}
			return nil
		})
	}
	return files, faults
}

func isManifestFile(path string) bool {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, extension) || strings.HasPrefix(filepath.Base(path), ".") {
		return false
	}
	// Reading a pipe would block. A broken link is reported when it is opened.
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}

var (
	action      = regexp.MustCompile(`\{\{-?\s*(\.[A-Z]|/\*|\$[.\w]+ :?=|\$\.|(include|template|toYaml|tpl|define|if|range|with|end|default|printf|required)\b)`)
	mentionsKey = regexp.MustCompile(`\b(apiVersion|kind)["']?\s*:`)
)

func (f file) read(stdin io.Reader) Manifests {
	text, fault := readText(f.path, stdin)
	if fault != nil {
		return Manifests{Faults: []*Error{fault}}
	}
	var m Manifests
	documents, faults := parse(text)
	hasObjects := false
	for _, d := range documents {
		if fault := d.read(f.path); fault != nil {
			faults = append(faults, fault)
		} else if !f.found || !d.configuresATool() {
			m.Documents, hasObjects = append(m.Documents, d), hasObjects || d.Objects != nil
		}
	}
	broken := slices.ContainsFunc(faults, func(e *Error) bool { return !errors.Is(e, errNoObject) })
	if at := actionIn(text, faults); broken && at >= 0 {
		template := []*Error{{File: f.path, Line: 1 + bytes.Count(text[:at], []byte("\n")), Err: ErrTemplate}}
		if f.found {
			return Manifests{Templates: template}
		}
		return Manifests{Faults: template}
	}
	if f.found && !hasObjects && (!broken || !mentionsKey.Match(text)) {
		return Manifests{}
	}
	slices.SortStableFunc(faults, func(a, b *Error) int { return a.Line - b.Line })
	for _, fault := range faults {
		fault.File = f.path
	}
	m.Faults = faults
	return m
}

// actionIn finds a template action outside block scalars, where alert rules and
// dashboards hold their own. It looks only if something could not be read.
func actionIn(text []byte, faults []*Error) int {
	if faults == nil {
		return -1
	}
	at, blockIndent := 0, -1
	for line := range bytes.Lines(text) {
		trimmed := bytes.TrimSpace(line)
		indent := len(line) - len(bytes.TrimLeft(line, " "))
		if len(trimmed) > 0 && (blockIndent < 0 || indent <= blockIndent) {
			if trimmed[0] != '#' && action.Match(line) {
				return at
			}
			if bare := bytes.TrimRight(trimmed, "+-"); bytes.HasSuffix(bare, []byte(" |")) || bytes.HasSuffix(bare, []byte(" >")) {
				blockIndent = indent
			} else {
				blockIndent = -1
			}
		}
		at += len(line)
	}
	return -1
}

// configuresATool is true for a file like kustomization.yaml, which has a kind
// and is not for the API server.
func (d *Document) configuresATool() bool {
	if len(d.Objects) != 1 || d.List {
		return false
	}
	o := d.Objects[0]
	return o.Object["metadata"] == nil || o.GroupVersionKind().Group == "kustomize.config.k8s.io"
}
