// Package patterns holds the patterns, each a short question to the model.
package patterns

import (
	"e2e-review/scanner"
)

// All is the catalogue, in order.
var All = []*scanner.Pattern{
	titleNotProven,
	missingThen,
	swallowedError,
	blanketExceptionHandler,
	invariantAssertion,
	weakAttachment,
	oneShotVisibility,
	oneShotState,
	oneShotContent,
	objectAsserted,
	zeroTimeout,
	oneShotURL,
	unprovenAbsence,
	unnamedAriaNode,
	conditionalAssertion,
	forcedAction,
	emptyLoopAssertion,
	selfSkippingTest,
	rawDOMQuery,
	focusedTest,
	danglingLocator,
	discardedRead,
	unfinishedAssertion,
	sleep,
	cypressSleep,
	networkIdle,
	positionalLocator,
	serialSuite,
	looseNameMatch,
	asyncCypressCallback,
	assignedChainable,
	chainedAfterAction,
	unusedMember,
	zombieSpec,
	deadTest,
	pageObjectBypassed,
	hardcodedCredential,
	unawaitedAssertion,
	unawaitedAction,
	pageSelectorAction,
	softPrerequisite,
	moduleState,
	manualSessionFile,
}
