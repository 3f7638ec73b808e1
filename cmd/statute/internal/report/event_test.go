package report

import (
	"strings"
	"testing"
)

func TestTheProvidersFormsOfAnEvent(t *testing.T) {
	annotations := `{"deny-1.statute.dev/findings":` + quoted(`[{"check":"a/b","action":"deny"}]`) + `}`
	const object, user = `{"apiGroup":"example.com","resource":"widgets","namespace":"shop","name":"cart"}`, `{"username":"bob"}`
	aks := func(column func(string) string) string {
		return `{"AuditId":"1","StageReceivedTime":"2026-03-01T09:30:00.1234567Z","User":` + column(user) + `,"ObjectRef":` + column(object) + `,"Annotations":` + column(annotations) + `}`
	}
	gke := func(name string) string {
		return `{"insertId":"1","timestamp":"2026-03-01T09:30:00Z","labels":` + annotations +
			`,"protoPayload":{"serviceName":"k8s.io","authenticationInfo":{"principalEmail":"bob"},"resourceName":"` + name + `"}}`
	}
	for text, want := range map[string]string{
		aks(func(text string) string { return text }): "widgets.example.com shop/cart bob",
		aks(quoted): "widgets.example.com shop/cart bob",
		gke("example.com/v1/namespaces/shop/widgets/cart/status"): "widgets.example.com shop/cart bob",
		gke("example.com/v1/planets/mars"):                        "planets.example.com mars bob",
		gke("core/v1/namespaces/shop/configmaps/cart"):            "configmaps shop/cart bob",
		gke("core/v1/namespaces/shop"):                            "namespaces shop bob",
	} {
		reader := NewSummariser(Filter{}, nil)
		err := reader.Read(strings.NewReader("[" + text + "]"))
		tallies := reader.Summary().Tallies
		if err != nil || len(tallies) != 1 || tallies[0].Denied != 1 || tallies[0].Resource+" "+tallies[0].Object+" "+tallies[0].User != want {
			t.Errorf("%s: got %+v, %v", text, tallies, err)
		}
	}
}
