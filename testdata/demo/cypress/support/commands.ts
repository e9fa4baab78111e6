declare global {
  namespace Cypress {
    interface Chainable {
      signIn(email: string): Chainable<void>;
    }
  }
}

Cypress.Commands.add('signIn', (email) => {
  cy.env(['password']).then(({ password }) => {
    cy.request('POST', '/api/session', { email, password });
  });
});

export {};
