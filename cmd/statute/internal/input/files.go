package input

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

type file struct {
	path string
	// found is true for a file in a folder, which need not be a manifest.
	found bool
}

func (m *Manifests) expand(paths []string) []file {
	var files []file
	seen := map[string]bool{}
	add := func(path string, found bool) {
		if clean := filepath.Clean(path); !seen[clean] {
			seen[clean] = true
			files = append(files, file{path, found})
		}
	}
	for _, root := range paths {
		if info, err := os.Stat(root); root == Stdin || err != nil || !info.IsDir() {
			// A pre-commit hook names each file.
			if !m.excludes(filepath.ToSlash(filepath.Clean(root))) {
				add(root, false)
			}
			continue
		}
		// DirFS follows a root that is a link, which filepath.WalkDir does not.
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			path := filepath.Join(root, name)
			skipped := name != "." && (strings.HasPrefix(entry.Name(), ".") || m.excludes(name) || m.matches(filepath.ToSlash(path)))
			switch {
			case err != nil:
				m.note(fileError(path, err))
			case skipped && entry.IsDir():
				return fs.SkipDir
			case !skipped && isManifestFile(path):
				add(path, true)
			}
			return nil
		})
	}
	return files
}

// excludes reports whether a glob matches some run of a path's parts.
func (m *Manifests) excludes(path string) bool {
	return slices.ContainsFunc(m.Exclude, func(pattern string) bool {
		return doublestar.MatchUnvalidated("**/"+cleanGlob(pattern)+"/**", path) || doublestar.MatchUnvalidated("**/"+cleanGlob(pattern), path)
	})
}

func (m *Manifests) matches(path string) bool {
	return slices.ContainsFunc(m.Exclude, func(pattern string) bool { return doublestar.MatchUnvalidated(cleanGlob(pattern), path) })
}

func cleanGlob(pattern string) string { return filepath.ToSlash(filepath.Clean(pattern)) }

// ValidGlob reports whether a pattern can be used in Exclude.
func ValidGlob(pattern string) bool { return doublestar.ValidatePattern(pattern) }

func isKustomization(path string) bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, filepath.Base(path))
}

func isManifestFile(path string) bool {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, extension) && !isKustomization(path) {
		return false
	}
	// Result a pipe would block. A broken link is reported when it is opened.
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}
