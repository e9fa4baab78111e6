describe('tasks', () => {
  beforeEach(() => {
    cy.signIn('ada@example.test');
    cy.visit('/tasks');
    cy.get('[data-testid="task-title"]').should('have.length', 3);
  });

  it('adds a task', () => {
    cy.intercept('POST', '/api/tasks').as('addTask');
    cy.get('#new-task input').type('Buy milk');
    cy.contains('button', 'Add task').click();
    cy.wait('@addTask').its('response.statusCode').should('eq', 201);
    cy.contains('[data-testid="task-title"]', 'Buy milk').should('be.visible');
  });
});
