const journal = require('./journal');

module.exports = () => {
  journal('global-setup');
  process.env.SHOP_PATH = '/';
  return () => journal('global-teardown');
};
