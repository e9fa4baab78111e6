package judge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"e2e-review/llm"
	"e2e-review/scanner/cache"
)

const (
	// A batch is large enough to spread the cost of the instructions, and small enough for a local model.
	batchEntries = 25
	batchBytes   = 40_000

	parallelCalls = 4
	// keptAnswers bounds a project's cache. Past it, only the answers of the latest review stay.
	keptAnswers = 50_000
)

// asker gets the answers to entries, from the cache or from a model.
type asker struct {
	Options

	mutex       sync.Mutex
	answers     map[string]answer // by the key of their entries
	failures    map[string]error
	needed      map[string]bool
	done, total int
}

func newAsker(options Options) *asker {
	a := &asker{Options: options, answers: map[string]answer{}, failures: map[string]error{}, needed: map[string]bool{}}
	if a.Cache != nil {
		maps.Copy(a.answers, cache.Get[map[string]answer](a.Cache, a.cacheKey()))
	}
	return a
}

func (a *asker) cacheKey() string { return a.Project + "\x00" + a.Client.Identity() }

// unanswered gives each of some entries once, unless its answer is known.
func (a *asker) unanswered(entries []entry) (open []entry) {
	for _, e := range entries {
		key := e.key()
		if _, known := a.answers[key]; !known && !a.needed[key] {
			open = append(open, e)
		}
		a.needed[key] = true
	}
	return open
}

// ask leaves an answer or a failure for each entry.
func (a *asker) ask(ctx context.Context, entries []entry) {
	a.total += len(entries)
	a.Progress(a.done, a.total)
	var calls errgroup.Group
	calls.SetLimit(parallelCalls)
	for _, batch := range batches(entries) {
		calls.Go(func() error {
			a.askBatch(ctx, batch)
			return nil
		})
	}
	_ = calls.Wait() // failures are kept by entry
}

func batches(entries []entry) (all [][]entry) {
	size := 0
	for _, e := range entries {
		if size += e.size(); len(all) == 0 || size > batchBytes || len(all[len(all)-1]) == batchEntries {
			all, size = append(all, nil), e.size()
		}
		all[len(all)-1] = append(all[len(all)-1], e)
	}
	return all
}

// askBatch asks again in halves what a model has left open, so that one test's text cannot cost the others their answers.
func (a *asker) askBatch(ctx context.Context, batch []entry) {
	prompt, ids := promptFor(batch)
	var answers map[int]answer
	model, err := a.Client.Ask(ctx, prompt, func(text string) error {
		if answers = parseAnswers(text, batch, ids); len(answers) == 0 {
			return errors.New("its answer is not in the form that was asked for")
		}
		return nil
	})
	if err != nil && (len(batch) == 1 || !llm.IsRejection(err)) {
		a.fail(batch, err)
		return
	}
	open, steering := a.keep(batch, answers, model)
	for _, e := range steering {
		a.askBatch(ctx, []entry{e})
	}
	parts := 2
	if len(steering) > 0 {
		parts = 1
	}
	for part := range slices.Chunk(open, max((len(open)+parts-1)/parts, 1)) {
		a.askBatch(ctx, part)
	}
}

// keep stores a batch's answers, and gives the entries that still need one. If some speak to the model, no answer is
// trusted: those are to be asked by themselves, and the rest without them.
func (a *asker) keep(batch []entry, answers map[int]answer, model string) (open, steering []entry) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	isTainted := len(batch) > 1 && slices.ContainsFunc(slices.Collect(maps.Values(answers)), func(got answer) bool { return got.AddressesYou })
	for i, e := range batch {
		switch got, answered := answers[i]; {
		case isTainted && got.AddressesYou:
			steering = append(steering, e)
		case isTainted || !answered:
			open = append(open, e)
		default:
			got.Model = model
			a.answers[e.key()] = got
			a.done++
		}
	}
	a.Progress(a.done, a.total)
	a.save()
	return open, steering
}

// save is called after each batch, so that an interrupted review loses no answer that was paid for.
func (a *asker) save() {
	if len(a.answers) > keptAnswers {
		maps.DeleteFunc(a.answers, func(key string, _ answer) bool { return !a.needed[key] })
	}
	if a.Cache != nil {
		a.Cache.Put(a.cacheKey(), a.answers)
	}
}

func (a *asker) fail(batch []entry, err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, e := range batch {
		a.failures[e.key()] = err
	}
	a.done += len(batch)
	a.Progress(a.done, a.total)
}

// answerTo gives an entry's answer, or why there is none.
func (a *asker) answerTo(e entry) (answer, error) {
	if err := a.failures[e.key()]; err != nil {
		return answer{}, err
	}
	return a.answers[e.key()], nil
}

// announce says what is about to be sent, and to whom.
func (a *asker) announce(what string, open []entry) {
	if len(open) > 0 {
		a.Tell(fmt.Sprintf("Sending %s to %s, in %d prompt(s).", what, a.Client.Recipients(), len(batches(open))))
	}
}
