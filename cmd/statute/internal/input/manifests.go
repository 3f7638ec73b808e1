package input

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/statute-dev/statute/internal/config"
)

// Manifests reads files, folders with all that is in them, and standard input, one document at a time.
type Manifests struct {
	Stdin io.Reader
	// Exclude has globs for what to leave out of a folder: a name, or a path from that folder.
	Exclude []string
	// Kustomization and Document, if they are set, are told of each kustomization.yaml, and of each other document before its objects.
	Kustomization func(*Object)
	Document      func(*Document)

	// Problems has what could not be read, and PassedOver what is in a folder and is no plain manifest.
	Problems, PassedOver []*Error
}

// Each visits the objects at some paths, in order. The visitor may return an object's problem.
func (m *Manifests) Each(paths []string, visit func(*Object) *Error) {
	for _, f := range m.expand(paths) {
		r := fileReader{Manifests: m, file: f, visit: visit}
		m.note(eachDocument(f.path, m.Stdin, r.document))
	}
}

func (m *Manifests) note(problem *Error) {
	if problem != nil {
		m.Problems = append(m.Problems, problem)
	}
}

type fileReader struct {
	*Manifests
	file
	// spent is how much of aliasAllowance is gone.
	spent int
	// templated is true from the first document that shows the file to be a template.
	templated bool
	visit     func(*Object) *Error
}

var mentionsKey = regexp.MustCompile(`\b(apiVersion|kind)["']?\s*:|\x00`)

func (r *fileReader) document(whole *Document) {
	parts := whole.jsonValues()
	if parts == nil {
		parts = whole.dumpedItems()
	}
	if parts == nil {
		parts = []*Document{whole}
	}
	for i, d := range parts {
		// Its tree is needed no longer than its objects.
		parts[i] = nil
		if !r.templated {
			r.read(d)
		}
	}
}

func (r *fileReader) read(d *Document) {
	data, problem := d.Text, (*Error)(nil)
	if !d.JSON {
		data, problem = d.asJSON(&r.spent)
	} else if tooDeep(data) {
		problem = d.errorf(1, "%w", errTooDeep)
	}
	if template := d.template(problem != nil, r.found); template != nil {
		r.templated = true
		r.passOver(template)
		return
	}
	if problem != nil {
		if !r.found || mentionsKey.Match(d.Text) || isKustomization(r.path) {
			r.note(problem)
		}
		return
	}
	if r.Document != nil {
		r.Document(d)
	}
	(&Object{Document: d, source: d, json: data}).each(nil, r.object)
}

func (r *fileReader) object(o *Object) {
	apiVersion, kind, hasMetadata := o.GetAPIVersion(), o.GetKind(), o.Object["metadata"] != nil
	forKustomize := strings.HasPrefix(apiVersion, "kustomize.config.k8s.io/") || apiVersion == "" && isKustomization(r.path)
	switch {
	case forKustomize && r.Kustomization != nil && isKustomization(r.path):
		r.Kustomization(o)
	case r.found && (forKustomize || !hasMetadata):
		// It configures some tool.
	case apiVersion == "" && kind == "":
		r.passOver(o.Errorf("", "not a Kubernetes object: it has no apiVersion and no kind"))
	case apiVersion == "":
		r.passOver(o.Errorf("", "the object lacks its apiVersion, as a patch may"))
	case kind == "":
		r.note(o.Errorf("", "the object lacks its kind"))
	case strings.Contains(o.GetName()+o.GetNamespace()+apiVersion+kind, "{{"):
		r.passOver(o.Errorf("metadata.name", "%w", ErrTemplate))
	case o.isCRD() && apiVersion != apiextensionsv1.SchemeGroupVersion.String():
		r.passOver(o.Errorf("apiVersion", "a CRD in %s, which Kubernetes no longer serves; convert it to v1", apiVersion))
	default:
		r.note(r.visit(o))
	}
}

// passOver is a problem in a file that was named.
func (r *fileReader) passOver(problem *Error) {
	if r.found {
		r.PassedOver = append(r.PassedOver, problem)
	} else {
		r.note(problem)
	}
}

// CRDs returns the facts of the CRDs at some paths, and fails if there is none.
func CRDs(parsed *config.Config, paths []string, stdin io.Reader) ([]config.Resource, error) {
	var crds []config.Resource
	m := Manifests{Stdin: stdin}
	m.Each(paths, func(o *Object) *Error {
		crd, problem := o.CRD()
		if crd != nil {
			crds = append(crds, parsed.Describe(crd))
		}
		return problem
	})
	if crds == nil && m.Problems == nil {
		m.Problems = slices.Concat(m.PassedOver, []*Error{{File: strings.Join(paths, ", "), Err: errors.New("has no CRD; save them with `kubectl get crds -o yaml`")}})
	}
	return crds, Join(m.Problems)
}
