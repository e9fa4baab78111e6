const form = document.querySelector('#login');

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const response = await fetch('/api/session', {
    method: 'POST',
    body: JSON.stringify(Object.fromEntries(new FormData(form))),
  });
  if (response.ok) {
    location.assign('/tasks');
  } else {
    document.querySelector('#error').textContent = (await response.json()).error;
  }
});
