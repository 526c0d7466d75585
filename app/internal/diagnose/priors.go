package diagnose

// Priors are weights that were set by judgement. Fitting moves them only as far as recorded trials demand.
var Priors = Signs{
	readerLine: 0.8, readerFunction: 0.3, functionSize: -0.3, header: -1, outside: -0.5,
	spectrumScore: 1, spectrumOfFunction: 0.5, spectrumBest: 0.4, failingShare: 1.5, neverPassing: 0,
	frameOfLine: 0.8, frameOfFunction: 0.7,
	namedFunction: 1, namedFile: 0.7, calledByTest: 0.2, echoOfLine: 0.3, echoOfFunction: 0.3,
	editHelps: 1, editHelpsSafely: 0.7, editHelpsNearby: 1, editsMove: 0.3, editsInert: -0.3, editsSpent: 0, editPasses: 2.5, editIsLikely: 0.7,
	changed: 2.5, revertPasses: 5,
}
