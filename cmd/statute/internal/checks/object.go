package checks

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// Creation stands for the creation of an object by nobody in particular.
func Creation(r config.Resource, version, namespace string, object map[string]any) check.Request {
	name := jsonmap.Text(object, "metadata", "name")
	return check.Request{Resource: r.GroupResource().WithVersion(version), Namespace: namespace, Name: name, Object: object, AtRest: true}
}

// StatusWrite stands for a write that takes an object's status from one version to another.
func StatusWrite(r config.Resource, version string, before, after map[string]any) check.Request {
	request := Creation(r, version, jsonmap.Text(after, "metadata", "namespace"), after)
	request.Subresource, request.Old, request.AtRest = "status", before, false
	return request
}
