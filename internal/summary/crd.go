package summary

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/text"
)

// CRD is what Statute keeps of a CustomResourceDefinition.
type CRD struct {
	Group, Plural, Kind string
	Namespaced          bool
	// Keeper names what else rewrites or compares the CRD, if anything does.
	Keeper string
	// Converts is true behind a conversion webhook.
	Converts   bool
	Categories []string
	Labels     map[string]string
	// Schemas is nil for a resource whose CRD is not at hand.
	Schemas []Version
}

// Resource is that of CRDs themselves.
func Resource() runtimeschema.GroupVersionResource {
	return apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")
}

// WithoutSchemas reads all that a policy can match a CRD by.
func WithoutSchemas(crd *apiextensionsv1.CustomResourceDefinition) CRD {
	return CRD{
		Group:      crd.Spec.Group,
		Plural:     crd.Spec.Names.Plural,
		Kind:       crd.Spec.Names.Kind,
		Namespaced: crd.Spec.Scope != apiextensionsv1.ClusterScoped,
		Keeper:     keeperOf(crd),
		Converts:   crd.Spec.Conversion != nil && crd.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter,
		Categories: crd.Spec.Names.Categories,
		Labels:     maps.Clone(crd.Labels),
	}
}

func keeperOf(crd *apiextensionsv1.CustomResourceDefinition) string {
	switch owner := metav1.GetControllerOfNoCopy(crd); {
	case owner != nil:
		return text.Plain(owner.Kind) + " " + text.Plain(owner.Name)
	case metav1.HasLabel(crd.ObjectMeta, "kro.run/owned"):
		return "kro"
	case metav1.HasLabel(crd.ObjectMeta, "olm.operatorframework.io/owner-kind"):
		return "OLM"
	}
	return ""
}

// IsRetrofitted reports whether the retrofit has added something to some version.
func (crd CRD) IsRetrofitted() bool {
	return len(crd.Schemas) > 0 && crd.Schemas[0].Retrofit.IsRecorded
}

// GroupResource names the resource that the CRD defines.
func (crd CRD) GroupResource() runtimeschema.GroupResource {
	return runtimeschema.GroupResource{Group: crd.Group, Resource: crd.Plural}
}

// Name is PLURAL.GROUP.
func (crd CRD) Name() string { return crd.GroupResource().String() }

// Versions lists the served versions. The storage version is first if it is served.
func (crd CRD) Versions() (names []string) {
	for _, v := range crd.Schemas {
		if v.Served && v.Storage {
			names = slices.Insert(names, 0, v.Name)
		} else if v.Served {
			names = append(names, v.Name)
		}
	}
	return names
}

// Version has only its name if the CRD lacks it.
func (crd CRD) Version(name string) Version {
	if at := slices.IndexFunc(crd.Schemas, func(v Version) bool { return v.Name == name }); at >= 0 {
		return crd.Schemas[at]
	}
	return Version{Name: name}
}

var readyType = regexp.MustCompile(`["']Ready["']`)

func reportsByReady(status schema, columns []apiextensionsv1.CustomResourceColumnDefinition) *bool {
	list, declared := status.Properties[ConditionsField]
	var types []apiextensionsv1.JSON
	if list.Items != nil && list.Items.Schema != nil {
		types = list.Items.Schema.Properties["type"].Enum
	}
	isReady := func(t apiextensionsv1.JSON) bool { return readyType.Match(t.Raw) }
	switch {
	case !declared && !preserves(status):
		return new(false)
	case len(types) > 0:
		return new(slices.ContainsFunc(types, isReady))
	case status.Default != nil && isReady(*status.Default) && anyConditions.Match(status.Default.Raw):
		return new(true)
	}
	for _, column := range columns {
		if strings.HasPrefix(column.JSONPath, ".status.conditions") && readyType.MatchString(column.JSONPath) {
			return new(true)
		}
	}
	return nil
}
