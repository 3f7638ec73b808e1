// Package overlay works out where a repository's files end up: which of them
// kustomize and Flux apply together, and in which namespace. It follows no patch.
package overlay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/internal/presets"
)

// Repository collects what refers to what. All its paths are absolute.
type Repository struct {
	trees []presets.Tree
	// files has those with objects, and the folders that each has applied.
	files          map[string][]applied
	kustomizations map[string]*types.Kustomization
	// folders has what is in each folder that has anything.
	folders   map[string][]string
	renamings map[string][]renaming
}

// applied is a folder that an object, such as Flux's Kustomization, applies.
type applied struct{ path, namespace string }

// New returns an empty repository, in which objects of some kinds apply folders.
func New(trees []presets.Tree) *Repository {
	return &Repository{
		trees:          trees,
		files:          map[string][]applied{},
		kustomizations: map[string]*types.Kustomization{},
		folders:        map[string][]string{},
		renamings:      map[string][]renaming{},
	}
}

// Absolute is the name under which a file is known.
func Absolute(path string) string {
	absolute, _ := filepath.Abs(path)
	return absolute
}

// AddKustomization notes a kustomization.yaml. A field of the wrong type is passed over, as kustomize will name it.
func (r *Repository) AddKustomization(o *input.Object) {
	k := &types.Kustomization{}
	data, _ := json.Marshal(o.Object)
	_ = json.Unmarshal(data, k)
	k.FixKustomization()
	// Before version 5, kustomize also took plain paths there.
	patches, _ := o.Object["patches"].([]any)
	for _, patch := range patches {
		if path, isPath := patch.(string); isPath {
			k.Patches = append(k.Patches, types.Patch{Path: path})
		}
	}
	for _, path := range k.PatchesStrategicMerge { //nolint:staticcheck // Repositories still have it.
		k.Patches = append(k.Patches, types.Patch{Path: string(path)})
	}
	folder := filepath.Dir(Absolute(o.Document.File))
	r.kustomizations[folder] = k
	r.list(folder)
}

// Add notes a custom resource.
func (r *Repository) Add(o *input.Object) {
	path := Absolute(o.Document.File)
	if _, known := r.files[path]; !known {
		r.files[path] = nil
		r.list(path)
	}
	for _, tree := range r.trees {
		if o.GroupVersionKind().GroupKind() == (schema.GroupKind{Group: tree.Group, Kind: tree.Kind}) {
			folder, _, _ := unstructured.NestedString(o.Object, tree.Path...)
			namespace, _, _ := unstructured.NestedString(o.Object, tree.Namespace...)
			r.files[path] = append(r.files[path], applied{folder, namespace})
		}
	}
}

// list enters a path in its folder, and that folder in its own if it is new.
func (r *Repository) list(path string) {
	parent := filepath.Dir(path)
	if parent == path {
		return
	}
	if r.folders[parent] == nil {
		r.list(parent)
	}
	r.folders[parent] = append(r.folders[parent], path)
}

// link leads to a file or a folder, and says what becomes of the objects there.
type link struct {
	to string
	// anew is true if nothing of the referrer's own namespace and names is passed on.
	anew  bool
	patch bool
	renaming
}

// renaming is what a kustomization does to the objects below it.
type renaming struct{ namespace, prefix, suffix string }

// after returns what two renamings do, if the inner one is made first.
func (r renaming) after(inner renaming) renaming {
	// No name is longer, and components of components could double an affix at each level.
	const longest = "%.253s"
	return renaming{cmp.Or(r.namespace, inner.namespace), fmt.Sprintf(longest, r.prefix+inner.prefix), fmt.Sprintf(longest, inner.suffix+r.suffix)}
}

// renamingsOf has what a kustomization does to its resources, and then to those of each component.
// A component acts on all that comes before it, and the kustomization's own fields act last.
func (r *Repository) renamingsOf(folder string) []renaming {
	k := cmp.Or(r.kustomizations[folder], &types.Kustomization{})
	if r.renamings[folder] == nil {
		all := make([]renaming, len(k.Components)+1)
		r.renamings[folder] = all
		all[len(k.Components)] = renaming{k.Namespace, k.NamePrefix, k.NameSuffix}
		for i, name := range slices.Backward(k.Components) {
			all[i] = all[i+1].after(r.renamingsOf(filepath.Join(folder, name))[0])
		}
	}
	return r.renamings[folder]
}

func (r *Repository) links(path string) []link {
	var links []link
	k := r.kustomizations[path]
	if k == nil {
		// Flux applies all that is in a folder without a kustomization.
		for _, child := range r.folders[path] {
			links = append(links, link{to: child})
		}
		for _, a := range r.files[path] {
			if folder := r.locate(path, a.path); folder != "" {
				links = append(links, link{to: folder, anew: true, renaming: renaming{namespace: a.namespace}})
			}
		}
		return links
	}
	whole := r.renamingsOf(path)[0]
	for _, name := range k.Resources {
		links = append(links, link{to: filepath.Join(path, name), renaming: whole})
	}
	for i, name := range k.Components {
		links = append(links, link{to: filepath.Join(path, name), renaming: r.renamingsOf(path)[i+1]})
	}
	for _, patch := range k.Patches {
		if patch.Path != "" {
			links = append(links, link{to: filepath.Join(path, patch.Path), renaming: whole, patch: true})
		}
	}
	return links
}

// locate finds a path from the repository's root, which is taken to be the outermost folder above a file that has it.
func (r *Repository) locate(file, path string) string {
	found := ""
	if filepath.Join("/", path) == filepath.Clean("/") {
		return ""
	}
	for above := file; above != filepath.Dir(above); {
		above = filepath.Dir(above)
		if folder := filepath.Join(above, path); r.kustomizations[folder] != nil || r.folders[folder] != nil {
			found = folder
		}
	}
	return found
}
