package input

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/statute-dev/statute/internal/yamlpath"
)

// MaxDepth limits nesting. The deepest published CRDs have well under a hundred levels.
const MaxDepth = 256

var errTooDeep = fmt.Errorf("nested more than %d levels deep", MaxDepth)

// Object is a Kubernetes object and where it was written.
type Object struct {
	unstructured.Unstructured
	// Document is the one that it is in.
	Document *Document

	// source has the text that lines are found in, and at is the object's place there.
	source *Document
	at     []string
	json   []byte
}

var pathStep = regexp.MustCompile(`\[[^\]]*\]|[^.\[\]]+`)

// Line returns the line of a path such as metadata.labels[a.io/b], or of as much of it as exists.
func (o *Object) Line(path string) int {
	steps := slices.Clone(o.at)
	for _, step := range pathStep.FindAllString(path, -1) {
		steps = append(steps, strings.Trim(step, "[]"))
	}
	if o.source.root == nil {
		// JSON that the YAML parser refuses has all of its findings on its first line.
		document := yamlv3.Node{Content: []*yamlv3.Node{{}}}
		_ = yamlv3.Unmarshal(o.source.Text, &document)
		o.source.root = document.Content[0]
	}
	return o.source.linesBefore + yamlpath.Line(o.source.root, steps)
}

// Errorf returns a problem of the object, at the line of path.
func (o *Object) Errorf(path, format string, args ...any) *Error {
	return &Error{File: o.Document.File, Line: o.Line(path), Err: fmt.Errorf(format, args...)}
}

func (o *Object) isCRD() bool {
	return o.GroupVersionKind().GroupKind() == apiextensionsv1.Kind("CustomResourceDefinition")
}

// CRD returns nil for an object of another kind, and for a patch of a CRD.
func (o *Object) CRD() (*apiextensionsv1.CustomResourceDefinition, *Error) {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if !o.isCRD() {
		return nil, nil
	}
	if err := kjson.Unmarshal(o.json, crd); err != nil {
		return nil, o.Errorf("", "not a valid CRD: %w", err)
	}
	if crd.Spec.Group == "" && crd.Spec.Names.Kind == "" {
		return nil, nil
	}
	return crd, nil
}

// each visits the object, or each item of a List or a JSON array, and decodes only one at a time.
func (o *Object) each(list *metav1.TypeMeta, visit func(*Object)) {
	var wrapper struct {
		metav1.TypeMeta `json:",inline"`
		Items           []json.RawMessage `json:"items"`
	}
	isArray := json.Unmarshal(o.json, &wrapper.Items) == nil
	if !isArray && (kjson.Unmarshal(o.json, &wrapper) != nil || wrapper.Items == nil || !strings.HasSuffix(wrapper.Kind, "List")) {
		o.decode(list)
		visit(o)
		return
	}
	o.Document.List = o.Document.List || wrapper.Items != nil
	rest, lines := o.json, 0
	for i, raw := range wrapper.Items {
		item := &Object{Document: o.Document, source: o.source, json: raw, at: append(slices.Clip(o.at), "items", strconv.Itoa(i))}
		if isArray {
			item.at = append(slices.Clip(o.at), strconv.Itoa(i))
		}
		if o.source.JSON {
			before, after, _ := bytes.Cut(rest, raw)
			lines += bytes.Count(before, []byte("\n"))
			item.source, item.at = o.source.part(raw, lines), nil
			rest, lines = after, lines+bytes.Count(raw, []byte("\n"))
		}
		item.each(&wrapper.TypeMeta, visit)
	}
}

func (o *Object) decode(list *metav1.TypeMeta) {
	// What is no map has no kind either, and is refused for that.
	_ = kjson.Unmarshal(o.json, &o.Object)
	if o.Object != nil && list != nil && o.GetKind() == "" && list.Kind != "List" {
		// The API server leaves the type off the items of a typed list.
		o.SetAPIVersion(list.APIVersion)
		o.SetKind(strings.TrimSuffix(list.Kind, "List"))
	}
}

// tooDeep reports whether JSON is nested past MaxDepth.
func tooDeep(data []byte) bool {
	depth, inString := 0, false
	for i := 0; i < len(data) && depth <= MaxDepth; i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case !inString && (c == '{' || c == '['):
			depth++
		case !inString && (c == '}' || c == ']'):
			depth--
		}
	}
	return depth > MaxDepth
}
