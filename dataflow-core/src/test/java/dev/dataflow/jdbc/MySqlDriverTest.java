package dev.dataflow.jdbc;

import javax.sql.DataSource;

class MySqlDriverTest extends MariaDbTest {
    @Override
    DataSource connect() {
        return Flows.at(db.url().replace("jdbc:mariadb:", "jdbc:mysql:"));
    }
}
