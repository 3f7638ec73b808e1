package input

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

// Object is a Kubernetes object and where it was written.
type Object struct {
	unstructured.Unstructured
	File string

	node   *yaml.Node
	offset int
}

var (
	errNoObject = errors.New("not a Kubernetes object: it has no apiVersion and no kind")
	pathStep    = regexp.MustCompile(`\[[^\]]*\]|[^.\[\]]+`)
)

// Line returns the line of a path such as metadata.labels[a.io/b], or of as much of it as exists.
func (o *Object) Line(path string) int {
	n, line := o.node, o.node.Line
	for _, step := range pathStep.FindAllString(path, -1) {
		key, value := child(n, strings.Trim(step, "[]"))
		if value == nil {
			break
		}
		n, line = value, key.Line
	}
	return o.offset + line
}

func child(n *yaml.Node, name string) (key, value *yaml.Node) {
	n = target(n)
	if n.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(n.Content) {
			return n.Content[i], n.Content[i]
		}
		return nil, nil
	}
	for pair := range slices.Chunk(n.Content, 2) {
		if pair[0].Value == name {
			key, value = pair[0], pair[1]
		} else if pair[0].Tag == "!!merge" && value == nil {
			key, value = child(pair[1], name)
		}
	}
	return key, value
}

// Errorf returns a fault of the object, at the line of path.
func (o *Object) Errorf(path, format string, args ...any) *Error {
	return &Error{File: o.File, Line: o.Line(path), Err: fmt.Errorf(format, args...)}
}

// CRD returns nil for an object of another kind.
func (o *Object) CRD() (*apiextensionsv1.CustomResourceDefinition, *Error) {
	if o.GroupVersionKind().GroupKind() != apiextensionsv1.Kind("CustomResourceDefinition") {
		return nil, nil
	}
	if o.GetAPIVersion() != apiextensionsv1.SchemeGroupVersion.String() {
		return nil, o.Errorf("apiVersion", "a CRD in %s, which Kubernetes no longer serves; convert it to v1", o.GetAPIVersion())
	}
	// Going through JSON is slower than the unstructured converter, but its errors name the field.
	data, err := json.Marshal(o.Object)
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err == nil {
		err = kjson.Unmarshal(data, crd)
	}
	if err != nil {
		return nil, o.Errorf("", "not a valid CRD: %w", err)
	}
	return crd, nil
}

// read fills in the document's objects.
func (d *Document) read(file string) *Error {
	if d.root == nil {
		return nil
	}
	var c converter
	value := c.value(d.root, 0, false)
	if c.fault != nil {
		c.fault.Line += d.offset
		return c.fault
	}
	return d.collect(file, value, d.root, nil)
}

// collect takes one object, or each of a List or a JSON array.
func (d *Document) collect(file string, value any, n *yaml.Node, list *Object) *Error {
	if value == nil {
		return nil
	}
	fields, _ := value.(map[string]any)
	o := &Object{Unstructured: unstructured.Unstructured{Object: fields}, File: file, node: n, offset: d.offset}
	if fields != nil && list != nil && o.GetKind() == "" && list.GetKind() != "List" {
		// The API server leaves the type off the items of a typed list.
		o.SetAPIVersion(list.GetAPIVersion())
		o.SetKind(strings.TrimSuffix(list.GetKind(), "List"))
	}
	items, isList := value.([]any)
	if _, has := fields["items"]; has && strings.HasSuffix(o.GetKind(), "List") {
		items, _ = fields["items"].([]any)
		isList, list = true, o
		_, n = child(n, "items")
	}
	if isList {
		d.List = true
		for i, item := range items {
			at := o.node
			if n != nil {
				_, at = child(n, strconv.Itoa(i))
			}
			if fault := d.collect(file, item, at, list); fault != nil {
				return fault
			}
		}
		return nil
	}
	switch noVersion, noKind := o.GetAPIVersion() == "", o.GetKind() == ""; {
	case noVersion && noKind, (noVersion || noKind) && fields["metadata"] == nil:
		return o.Errorf("", "%w", errNoObject)
	case noVersion || noKind:
		return o.Errorf("", "the object lacks its apiVersion or its kind")
	case strings.Contains(o.GetName()+o.GetNamespace()+o.GetAPIVersion()+o.GetKind(), "{{"):
		return o.Errorf("metadata.name", "%w", ErrTemplate)
	}
	d.Objects = append(d.Objects, o)
	return nil
}
