// npm's ml-svm behind the svmref protocol: svmref test command --persistent -- node ml_svm.js
'use strict';
const SVM = require('ml-svm');

const unsupported = (message) => ({ status: 'unsupported', message });
const numbers = (rows) => rows.map((row) => row.map(Number));

function kernelOptions({ type, gamma, coef0, degree }) {
  if (type === 'linear') return {};
  if (type === 'gaussian') return { sigma: Math.sqrt(0.5 / gamma) };
  if (type === 'polynomial') return { degree, scale: Number(gamma), constant: Number(coef0) };
  return null;
}

// The solver picks partners at random; a seeded generator makes its runs repeatable.
function seeded(state) {
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

function fit(request) {
  const options = kernelOptions(request.kernel);
  const C = Number(request.C[0]);
  if (!options) return unsupported('only linear, polynomial and Gaussian kernels');
  if (request.bias !== 'free' || request.loss !== 'hinge') return unsupported('only C-SVC');
  if (new Set(request.C).size > 1 || C === Infinity) return unsupported('only one finite C');
  if (new Set(request.y).size < 2) return unsupported('both classes need a row');
  const svm = new SVM({
    C,
    tol: Number(request.tol),
    kernel: request.kernel.type,
    kernelOptions: options,
    whitening: false, // by default it rescales each feature, which is another problem
    alphaTol: 0, // by default it drops every alpha below 1e-6
    random: seeded(20240229),
  });
  try {
    svm.train(numbers(request.X), request.y);
  } catch (error) {
    const status = error.message === 'max iterations reached' ? 'not_converged' : 'error';
    return { status, message: error.message };
  }
  const alpha = request.y.map(() => '0');
  svm.supportVectors().forEach((row, k) => (alpha[row] = String(svm.alphas[k])));
  return { alpha, b: String(svm.b) };
}

const supports = { tasks: ['fit'], biases: ['free'], losses: ['hinge'], weights: false };
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const request = JSON.parse(line);
  const reply = request.task === 'fit' ? fit(request) : unsupported('only fit');
  console.log(JSON.stringify({ ...reply, id: request.id, supports }));
});
