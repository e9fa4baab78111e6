const { readFileSync } = require('node:fs');
const { createServer } = require('node:http');

const saved = new Set();
const reviews = ['Quick delivery'];

require('../support/journal')('server');
createServer((request, response) => {
  if (request.url === '/api/saved' && request.method === 'DELETE') saved.clear();
  if (request.url === '/api/reviews') {
    if (request.method === 'POST') reviews.push('Fair prices');
    return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ reviews }));
  }
  if (request.url === '/api/saved') return response.end(JSON.stringify([...saved]));
  if (request.method === 'GET') {
    const page = ['/catalogue', '/reviews'].includes(request.url) ? request.url : 'index';
    return response.writeHead(200, { 'content-type': 'text/html' }).end(readFileSync(`${__dirname}/${page}.html`));
  }
  saved.add(request.url);
  if (request.url === '/subscribe') return response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Subscribed</h1>');
  response.end('{"message":"Order placed"}');
}).listen(process.env.PORT, '127.0.0.1');
