// want blocked: Only Playwright is supported so far
it('shows the shop', () => {
  cy.visit('/');
  cy.contains('h1', 'Shop').should('be.visible');
});
