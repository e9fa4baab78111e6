const form = document.querySelector('#new-task');
const search = document.querySelector('#search');
let tasks = [];

function renderTask(task) {
  const item = document.querySelector('#task').content.cloneNode(true);
  item.querySelector('span').textContent = task.title;
  const star = item.querySelector('.star');
  star.setAttribute('aria-pressed', String(task.starred));

  // An optimistic write: the screen changes first, and nobody reads the server's answer.
  star.addEventListener('click', () => {
    task.starred = !task.starred;
    star.setAttribute('aria-pressed', String(task.starred));
    fetch(`/api/tasks/${task.id}`, { method: 'PATCH', body: JSON.stringify({ starred: task.starred }) });
  });
  return item;
}

function render() {
  const shown = tasks.filter((task) => task.title.toLowerCase().includes(search.value.toLowerCase()));
  document.querySelector('#tasks').replaceChildren(...shown.map(renderTask));
  document.querySelector('#summary').textContent = `Showing ${shown.length} of ${tasks.length}`;
}

// An honest write: the list shows only what the server has saved.
form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const title = new FormData(form).get('title');
  const response = await fetch('/api/tasks', { method: 'POST', body: JSON.stringify({ title }) });
  if (!response.ok) {
    document.querySelector('#error').textContent = 'The task was not saved';
    return;
  }
  tasks.push(await response.json());
  form.reset();
  render();
});

search.addEventListener('input', render);

tasks = await (await fetch('/api/tasks')).json();
render();
