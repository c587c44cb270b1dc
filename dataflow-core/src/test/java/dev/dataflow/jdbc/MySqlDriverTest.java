package dev.dataflow.jdbc;

class MySqlDriverTest extends MariaDbTest {
    @Override
    String url() {
        return db.url().replace("jdbc:mariadb:", "jdbc:mysql:");
    }
}
