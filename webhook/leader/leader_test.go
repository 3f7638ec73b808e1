package leader

import (
	"context"
	"testing"

	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/kubernetes/typed/coordination/v1/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/statute-dev/statute/internal/apitest"
)

func TestOneReplicaLeadsAndAnotherTakesOver(t *testing.T) {
	leases := &fake.FakeCoordinationV1{Fake: &clienttesting.Fake{}}
	leases.AddReactor("*", "*", clienttesting.ObjectReaction(clienttesting.NewObjectTracker(scheme.Scheme, scheme.Codecs.UniversalDecoder())))
	started := make(chan context.Context, 2)
	run := func(ctx context.Context) {
		_ = Run(ctx, leases, "statute-system", "statute", func(leading context.Context) {
			started <- leading
			<-leading.Done()
		})
	}
	ctx, stop := context.WithCancel(t.Context())
	go run(ctx)
	first := <-started
	tried := len(leases.Actions())
	go run(t.Context())
	apitest.Await(t, "the second replica to try", func() bool { return len(leases.Actions()) > tried+2 })
	if len(started) > 0 {
		t.Fatal("both lead")
	}
	stop()
	if second := <-started; first.Err() == nil || second.Err() != nil {
		t.Errorf("the first job has %v, and the second %v", first.Err(), second.Err())
	}
}
