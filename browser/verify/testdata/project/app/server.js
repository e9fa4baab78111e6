const { readFileSync } = require('node:fs');
const { createServer } = require('node:http');

const saved = new Set();

createServer((request, response) => {
  if (request.url === '/api/saved') return response.end(JSON.stringify([...saved]));
  if (request.method === 'GET') {
    return response.writeHead(200, { 'content-type': 'text/html' }).end(readFileSync(`${__dirname}/index.html`));
  }
  saved.add(request.url);
  if (request.url === '/subscribe') return response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Subscribed</h1>');
  response.end('{"message":"Order placed"}');
}).listen(process.env.PORT, '127.0.0.1');
