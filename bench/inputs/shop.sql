-- A shop's books: bulk inserts, indexes, joins, grouping, windows, text search, updates and deletes.
-- The parameter @scale sets the number of rows.
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT NOT NULL, region TEXT NOT NULL);
CREATE TABLE product(id INTEGER PRIMARY KEY, title TEXT NOT NULL, price REAL NOT NULL);
CREATE TABLE sale(id INTEGER PRIMARY KEY, customer INTEGER, product INTEGER, amount INTEGER, day TEXT, note TEXT);
CREATE INDEX sale_by_customer ON sale(customer, day);

BEGIN;
INSERT INTO customer
SELECT value, printf('customer %08x', value * 2654435761 % 4294967296), 'region ' || (value * 7 % 23)
FROM generate_series(1, 200 * @scale);
INSERT INTO product SELECT value, 'item ' || hex(value * 37), (value * 131 % 9973) / 100.0 FROM generate_series(1, 2000);
INSERT INTO sale
SELECT value, value * 7919 % (200 * @scale) + 1, value * 104729 % 2000 + 1, value % 9 + 1,
       date('2020-01-01', '+' || (value * 31 % 1461) || ' days'), printf('order %d by route %d', value, value * 13 % 97)
FROM generate_series(1, 2500 * @scale);
COMMIT;
CREATE INDEX sale_by_product ON sale(product);

SELECT region, count(*), round(sum(amount * price), 2) AS revenue
FROM sale JOIN customer ON customer.id = sale.customer JOIN product ON product.id = sale.product
GROUP BY region ORDER BY revenue DESC LIMIT 5;
SELECT substr(day, 1, 7) AS month, count(DISTINCT customer), avg(amount) FROM sale GROUP BY month ORDER BY 2 DESC, 1 LIMIT 5;
SELECT count(*), sum(length(replace(upper(note), 'ROUTE', 'R'))) FROM sale WHERE note LIKE '%7%route 1_';
SELECT max(running), count(*)
FROM (SELECT sum(amount) OVER (PARTITION BY customer ORDER BY day, id) AS running FROM sale WHERE id % 3 = 0);
SELECT name, (SELECT max(day) FROM sale WHERE sale.customer = customer.id) FROM customer ORDER BY 2, 1 LIMIT 3;
SELECT sum(json_extract(json_object('amount', amount, 'note', note), '$.amount')) FROM sale WHERE id % 4 = 0;
WITH RECURSIVE walk(step, x) AS (SELECT 0, 1 UNION ALL SELECT step + 1, (x * 75 + 74) % 65537 FROM walk WHERE step < 3000 * @scale)
SELECT count(*), sum(x) FROM walk;

UPDATE sale SET amount = amount + 1, note = note || ' (changed)' WHERE product % 4 = 0;
DELETE FROM sale WHERE customer % 5 = 0;
BEGIN;
DELETE FROM sale WHERE amount > 5;
ROLLBACK;
SELECT count(*), sum(amount), sum(length(note)) FROM sale;
PRAGMA integrity_check;
